//! Points that are no reading of the scene, such as those of a corrupt packet.
//!
//! A few are enough to ruin a model: they swamp batch norm's running statistics, and the precision
//! of their frame once it is packed.

use crate::Point;
use std::array;
use std::collections::HashSet;

/// Metres from the clip's middle, along an axis. Beyond the first a point is wild unless a frame
/// before or after it has one nearby, as it would of a person. Beyond the second it always is.
const REACHES: [f32; 2] = [5.0, 20.0];
/// In a large scene, or a small unit, both are at least this many times the distance within which
/// three quarters of the points lie.
const SPREADS: [f32; 2] = [8.0, 16.0];
/// About this many points are enough to find the middle and that distance.
const SAMPLE: usize = 4096;

/// Whether any of a clip's points is wild: too far from the others to belong to its scene.
/// Preparing a clip leaves those out.
pub fn has_wild_points(frames: &[&[Point]]) -> bool {
    tame(frames, 1.0).is_some()
}

/// Whether a box is too small to hold a wild point.
pub fn is_snug([low, high]: [Point; 2], leeway: f32) -> bool {
    (0..3).all(|axis| high[axis] - low[axis] <= leeway * REACHES[0])
}

pub fn bounds<'a>(points: impl Iterator<Item = &'a Point>) -> [Point; 2] {
    points.fold([[f32::MAX; 3], [f32::MIN; 3]], |[low, high], point| {
        [
            array::from_fn(|i| if point[i] < low[i] { point[i] } else { low[i] }),
            array::from_fn(|i| if point[i] > high[i] { point[i] } else { high[i] }),
        ]
    })
}

/// Which points of each frame are not wild, if any is. `leeway` multiplies the reaches.
pub fn tame(frames: &[&[Point]], leeway: f32) -> Option<Vec<Vec<bool>>> {
    let all = || frames.iter().copied().flatten();
    if is_snug(bounds(all()), leeway) {
        return None;
    }
    let count: usize = frames.iter().map(|frame| frame.len()).sum();
    let sample: Vec<_> = all().step_by((count / SAMPLE) | 1).collect();
    let middle: Point = array::from_fn(|axis| ranked(sample.iter().map(|point| point[axis]), 0.5));
    let distance = |point: &Point| (0..3).map(|i| (point[i] - middle[i]).abs()).fold(0.0, f32::max);
    let spread = ranked(sample.into_iter().map(distance), 0.75);
    let [near, far] = array::from_fn(|i| leeway * REACHES[i].max(SPREADS[i] * spread));

    let side = near / 8.0;
    let cell = |point: &Point| point.map(|value| (value / side).floor() as i32);
    let outskirts = |frame: &&[Point]| -> HashSet<_> {
        frame.iter().filter(|point| distance(point) > near - 2.0 * side).map(cell).collect()
    };
    let outskirts: Vec<_> = frames.iter().map(outskirts).collect();
    let lasts = |number: usize, [x, y, z]: [i32; 3]| {
        let beside = [number.wrapping_sub(1), number + 1].map(|number| outskirts.get(number));
        let around = |n: i32| [x + n % 3 - 1, y + n / 3 % 3 - 1, z + n / 9 - 1];
        beside.iter().flatten().any(|cells| (0..27).any(|n| cells.contains(&around(n))))
    };
    let tame = |(number, frame): (usize, &&[Point])| -> Vec<_> {
        let belongs = |point: &Point| match distance(point) {
            distance if distance <= near => true,
            distance => distance <= far && lasts(number, cell(point)),
        };
        frame.iter().map(belongs).collect()
    };
    let kept: Vec<_> = frames.iter().enumerate().map(tame).collect();
    kept.iter().flatten().any(|&tame| !tame).then_some(kept)
}

fn ranked(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let rank = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
