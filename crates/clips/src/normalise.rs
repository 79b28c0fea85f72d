//! Puts a whole clip in body heights. Doing so frame by frame would erase the motion.

use crate::Point;

/// The share of points left out at each end of each axis, so that strays cannot set the box.
const TRIM: f32 = 0.005;
/// Below this many metres a clip is flat, and its height would only magnify noise.
const FLAT: f32 = 1e-3;

/// Centres points on their trimmed bounding box and divides by its height. There is at least one.
pub fn normalise(points: &mut [Point]) {
    let [x, y, z] = [0, 1, 2].map(|axis| trimmed_range(points, axis));
    let centre = [x, y, z].map(|(low, high)| low.midpoint(high));
    let height = y.1 - y.0;
    let scale = if height >= FLAT { height } else { 1.0 };
    for point in points {
        *point = [0, 1, 2].map(|axis| (point[axis] - centre[axis]) / scale);
    }
}

fn trimmed_range(points: &[Point], axis: usize) -> (f32, f32) {
    let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
    let left_out = (values.len() as f32 * TRIM) as usize;
    let low = *values.select_nth_unstable_by(left_out, f32::total_cmp).1;
    let high = *values.select_nth_unstable_by(left_out, |a, b| b.total_cmp(a)).1;
    (low, high)
}
