use crate::{Depth, Point, Result, Unprojector};
use ndarray::{Array2, ArrayView2};
use std::fmt;
use xxhash_rust::xxh3::xxh3_64;

/// At most this many frames are learnt from, spread evenly over all that are shown.
const FRAMES: usize = 32;
/// And fewer, where they would hold more pixels than this.
const PIXELS: usize = 1 << 27;
/// A tenth of the readings at each end are left out, so only so many there need be in order.
const RANKS: usize = (FRAMES - 1) / 10 + 1;
/// Pixels that are worked on side by side.
const RUN: usize = 256;
/// About this many pixels are enough to find the floor.
const SAMPLE: usize = 4000;

/// The depths, in metres, between which each pixel of an empty room reads.
#[derive(Clone, PartialEq)]
pub struct Background {
    pub(crate) front: Array2<f32>,
    pub(crate) back: Array2<f32>,
    /// Some of the room's points, to find its floor by.
    pub(crate) sample: Vec<Point>,
    digest: u64,
}

/// Learns a [`Background`] from frames of the empty room. A second of them is enough.
#[derive(Clone, Debug)]
pub struct BackgroundLearner {
    unprojector: Unprojector,
    /// In metres, row by row.
    frames: Vec<Vec<f32>>,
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
        if self.frames.len() == capacity(frame.len()) {
            self.frames = self.frames.drain(..).step_by(2).collect();
            self.every *= 2;
        }
        if self.seen.is_multiple_of(self.every) {
            let (unit, frame) = (self.unprojector.unit(), frame.as_standard_layout());
            let depths = frame.as_slice().unwrap_or_default().iter();
            self.frames.push(depths.map(|depth| depth.to_f32() * unit).collect());
        }
        self.seen += 1;
        Ok(())
    }

    /// A pixel that never had a reading has no background: whatever appears there is kept.
    pub fn finish(&self) -> Background {
        let [width, height] = self.unprojector.camera().size();
        let (mut front, mut back) = (Vec::new(), Vec::new());
        for start in (0..width * height).step_by(RUN) {
            let (mut extremes, end) = (Extremes::default(), (start + RUN).min(width * height));
            self.frames.iter().for_each(|frame| extremes.push(&frame[start..end]));
            for [near, far] in (0..end - start).map(|pixel| extremes.band(pixel)) {
                front.push(near);
                back.push(far);
            }
        }
        let (front, back) = (widened(front, width, least), widened(back, width, greatest));
        let digest = |depths: &[f32]| xxh3_64(bytemuck::cast_slice(depths));
        let sample = self.sample();
        let digest = digest(&front)
            ^ digest(&back).rotate_left(1)
            ^ digest(sample.as_flattened()).rotate_left(2);
        let frame =
            |depths| Array2::from_shape_vec((height, width), depths).expect("a whole frame");
        Background { front: frame(front), back: frame(back), sample, digest }
    }

    fn sample(&self) -> Vec<Point> {
        let [width, height] = self.unprojector.camera().size();
        let point = |pixel: usize| {
            let mut depths: Vec<_> = self.frames.iter().map(|frame| frame[pixel]).collect();
            depths.retain(|&z| z > 0.0);
            depths.sort_unstable_by(f32::total_cmp);
            let z = depths.get(depths.len() / 2)?;
            let point = self.unprojector.ray(pixel % width, pixel / width).map(|part| part * z);
            point.iter().all(|value| value.is_finite()).then_some(point)
        };
        // A step that fitted the width would see only a few columns.
        let step = ((width * height / SAMPLE).max(1)..)
            .find(|step| step % 2 == 1 && (*step == 1 || width % step > 0));
        (0..width * height).step_by(step.unwrap_or(1)).filter_map(point).collect()
    }
}

/// An even number, so that every other frame can be dropped.
fn capacity(pixels: usize) -> usize {
    FRAMES.min(PIXELS / pixels) & !1
}

/// The few nearest and farthest readings of a run of pixels, each in order from the outside in.
struct Extremes {
    nearest: [[f32; RUN]; RANKS],
    farthest: [[f32; RUN]; RANKS],
    counts: [u32; RUN],
}

impl Default for Extremes {
    fn default() -> Self {
        let (nearest, farthest) = ([[f32::MAX; RUN]; RANKS], [[0.0; RUN]; RANKS]);
        Self { nearest, farthest, counts: [0; RUN] }
    }
}

impl Extremes {
    fn push(&mut self, depths: &[f32]) {
        for (pixel, &z) in (0..RUN).zip(depths) {
            let is_reading = (f32::MIN_POSITIVE..=f32::MAX).contains(&z);
            self.counts[pixel] += u32::from(is_reading);
            let (mut near, mut far) = if is_reading { (z, z) } else { (f32::MAX, 0.0) };
            for rank in 0..RANKS {
                let (nearer, farther) = (self.nearest[rank][pixel], self.farthest[rank][pixel]);
                (self.nearest[rank][pixel], near) = (least(nearer, near), greatest(nearer, near));
                (self.farthest[rank][pixel], far) = (greatest(farther, far), least(farther, far));
            }
        }
    }

    /// The middle four fifths of the readings, and a margin for the noise that they show or that
    /// depth cameras have at that distance.
    fn band(&self, pixel: usize) -> [f32; 2] {
        let Some(last) = (self.counts[pixel] as usize).checked_sub(1) else { return [f32::MAX; 2] };
        let (near, far) = (self.nearest[last / 10][pixel], self.farthest[last / 10][pixel]);
        let usual = 0.02 + 0.003 * near * near;
        // A pixel on an edge spreads by the whole step, which is not noise.
        let margin = least(greatest(far - near, usual), 3.0 * usual);
        [near - margin, far + 2.0 * margin]
    }
}

/// An edge flickers between its two sides, so each pixel takes in its neighbours' bands.
fn widened(mut depths: Vec<f32>, width: usize, outermost: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    let take_in = |own: &mut [f32], before: &[f32], step: usize| {
        own[step..].iter_mut().zip(before).for_each(|(z, &other)| *z = outermost(*z, other));
        own.iter_mut().zip(&before[step..]).for_each(|(z, &other)| *z = outermost(*z, other));
    };
    let mut across = depths.clone();
    across.chunks_mut(width).zip(depths.chunks(width)).for_each(|(own, row)| take_in(own, row, 1));
    depths.copy_from_slice(&across);
    take_in(&mut depths, &across, width);
    depths
}

// Unlike `f32::min` and `max`, these are one SIMD instruction each.
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl fmt::Debug for Background {
    /// A hash of its depths, in place of them.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Background({:016x})", self.digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Camera;
    use ndarray::{Array3, s};
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn fewer_frames_are_kept_only_of_very_large_cameras() {
        assert_eq!([1, 1920 * 1080, 3840 * 2160, crate::MAX_PIXELS].map(capacity), [32, 32, 16, 4]);
    }

    #[test]
    fn a_pixels_front_is_that_of_sorting_its_neighbours_readings() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for shape @ (_, height, width) in [(1, 1, 1), (11, 1, 7), (21, 5, 1), (32, 19, 23)] {
            let video = Array3::from_shape_fn(shape, |_| match rng.random_range(0..8) {
                0 => [0.0, f32::NAN, -1.0][rng.random_range(..3usize)],
                _ => rng.random_range(2.0..2.1),
            });
            let camera = Camera::new([width, height], [1.0; 2], [0.0; 2]).unwrap();
            let mut learner = BackgroundLearner::new(Unprojector::new(camera, 1.0).unwrap());
            video.outer_iter().for_each(|frame| learner.push(frame).unwrap());
            let own = Array2::from_shape_fn((height, width), |(v, u)| {
                let mut readings = video.slice(s![.., v, u]).to_vec();
                readings.retain(|&z| z > 0.0);
                readings.sort_by(f32::total_cmp);
                let Some(last) = readings.len().checked_sub(1) else { return f32::MAX };
                let (near, far) = (readings[last / 10], readings[last - last / 10]);
                let usual = 0.02 + 0.003 * near * near;
                near - (far - near).clamp(usual, 3.0 * usual)
            });
            for ((v, u), &front) in learner.finish().front.indexed_iter() {
                let around =
                    own.indexed_iter().filter(|(at, _)| at.0.abs_diff(v).max(at.1.abs_diff(u)) < 2);
                assert_eq!(front, around.fold(f32::MAX, |nearest, (_, &z)| nearest.min(z)));
            }
        }
    }
}
