//! Where a whole clip lies and how large it is. Normalising frame by frame would erase the motion.

use crate::Point;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// The share of points left out at each end of each axis, so that strays cannot set the box.
const TRIM: f32 = 0.005;
/// About this many points are enough to place the percentiles.
const SAMPLE: usize = 8192;
/// Below this many metres a clip is flat, and its height would only magnify noise.
const FLAT: f32 = 1e-3;
/// Of a person, in metres. With it, radii and augmentation mean about the same under any [`Scale`].
pub const USUAL_HEIGHT: f32 = 1.7;

/// What a clip's coordinates are divided by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Its own height, as in the papers. That hides a person's size, but magnifies one who lies
    /// down or is seen from above.
    Height,
    /// Its own height, held to that of somebody upright: from 1.4 to 2.4 m. People of any size
    /// look alike, and one who lies down or is seen from above keeps a true size.
    Stature,
    /// A fixed 1.7 m, so that true sizes are kept.
    Metres,
}

/// The point of a clip that becomes the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Centre {
    /// The middle of its box.
    Box,
    /// Its median x and z, at the middle of its height.
    Upright,
    /// Its median, which an outstretched arm hardly moves.
    Median,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Extent {
    low: Point,
    median: Point,
    high: Point,
}

impl Extent {
    /// There is at least one point.
    pub fn of(frames: &[&[Point]]) -> Self {
        let (mut extent, count) = (Self::zeroed(), frames.iter().map(|f| f.len()).sum::<usize>());
        // An odd step, so as not to fall in time with frames of a round size.
        let sample: Vec<_> =
            frames.iter().copied().flatten().step_by((count / SAMPLE) | 1).collect();
        for axis in 0..3 {
            let mut values: Vec<f32> = sample.iter().map(|point| point[axis]).collect();
            let (left_out, last) = ((values.len() as f32 * TRIM) as usize, values.len() - 1);
            let mut ranked = |rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1;
            extent.median[axis] = ranked(last / 2);
            (extent.low[axis], extent.high[axis]) = (ranked(left_out), ranked(last - left_out));
        }
        extent
    }

    pub fn longest_side(&self) -> f32 {
        (0..3).map(|axis| self.high[axis] - self.low[axis]).fold(0.0, f32::max)
    }

    /// The y of its lowest points.
    pub fn bottom(&self) -> f32 {
        self.high[1]
    }

    pub fn origin(&self, centre: Centre) -> Point {
        let middle = [0, 1, 2].map(|axis| self.low[axis].midpoint(self.high[axis]));
        match centre {
            Centre::Box => middle,
            Centre::Upright => [self.median[0], middle[1], self.median[2]],
            Centre::Median => self.median,
        }
    }

    /// Metres a unit of the input.
    pub fn unit(&self, scale: Scale) -> f32 {
        let height = self.high[1] - self.low[1];
        match scale {
            Scale::Height if height >= FLAT => height,
            Scale::Stature => height.clamp(1.4, 2.4),
            _ => USUAL_HEIGHT,
        }
    }
}

/// The longest side of a cloud's box, strays aside. A wrong unit shows in it.
pub fn longest_side(cloud: &[Point]) -> f32 {
    if cloud.is_empty() { 0.0 } else { Extent::of(&[cloud]).longest_side() }
}
