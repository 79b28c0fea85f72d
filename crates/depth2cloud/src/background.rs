use crate::{Depth, Result, Unprojector};
use ndarray::{Array2, ArrayView2, s};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

/// At most this many frames are learnt from, spread evenly over all that are shown.
const FRAMES: usize = 32;

/// The depths, in metres, between which each pixel of an empty room reads.
#[derive(Clone, PartialEq)]
pub struct Background {
    pub(crate) front: Array2<f32>,
    pub(crate) back: Array2<f32>,
    digest: u64,
}

/// Learns a [`Background`] from frames of the empty room. A second of them is enough.
#[derive(Clone, Debug)]
pub struct BackgroundLearner {
    unprojector: Unprojector,
    frames: Vec<Array2<f32>>,
    seen: usize,
    every: usize,
}

impl BackgroundLearner {
    /// For frames of one camera and unit.
    pub fn new(unprojector: Unprojector) -> Self {
        Self { unprojector, frames: Vec::new(), seen: 0, every: 1 }
    }

    /// Shows it a `[height, width]` frame.
    pub fn push<T: Depth>(&mut self, frame: ArrayView2<T>) -> Result<()> {
        self.unprojector.check_size([frame.ncols(), frame.nrows()])?;
        if self.frames.len() == FRAMES {
            self.frames = self.frames.drain(..).step_by(2).collect();
            self.every *= 2;
        }
        if self.seen.is_multiple_of(self.every) {
            self.frames.push(frame.map(|depth| depth.to_f32() * self.unprojector.unit()));
        }
        self.seen += 1;
        Ok(())
    }

    /// A pixel that never had a reading has no background: whatever appears there is kept.
    pub fn finish(&self) -> Background {
        let [width, height] = self.unprojector.camera().size();
        let mut readings = Vec::new();
        let bands = Array2::from_shape_fn((height, width), |pixel| {
            readings.clear();
            readings
                .extend(self.frames.iter().map(|f| f[pixel]).filter(|z| z.is_normal() && *z > 0.0));
            band(&mut readings)
        });
        // An edge flickers between its two sides, so each pixel takes in its neighbours' bands.
        let widened = |side: usize, outermost: fn(f32, f32) -> f32| {
            Array2::from_shape_fn((height, width), |(v, u)| {
                let [rows, columns] = [(v, height), (u, width)]
                    .map(|(at, end)| at.saturating_sub(1)..end.min(at + 2));
                let around = bands.slice(s![rows, columns]);
                around.fold(bands[(v, u)][side], |found, band| outermost(found, band[side]))
            })
        };
        let (front, back) = (widened(0, f32::min), widened(1, f32::max));
        let mut hasher = DefaultHasher::new();
        front.iter().chain(&back).for_each(|depth| depth.to_bits().hash(&mut hasher));
        Background { front, back, digest: hasher.finish() }
    }
}

/// The middle four fifths of the readings, and a margin for the noise that they show or that
/// depth cameras have at that distance.
fn band(readings: &mut [f32]) -> [f32; 2] {
    readings.sort_unstable_by(f32::total_cmp);
    let Some(last) = readings.len().checked_sub(1) else { return [f32::MAX; 2] };
    let (near, far) = (readings[last / 10], readings[last - last / 10]);
    let usual = 0.02 + 0.003 * near * near;
    // A pixel on an edge spreads by the whole step, which is not noise.
    let margin = (far - near).clamp(usual, 3.0 * usual);
    [near - margin, far + 2.0 * margin]
}

impl fmt::Debug for Background {
    /// A hash of its depths, in place of them.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Background({:016x})", self.digest)
    }
}
