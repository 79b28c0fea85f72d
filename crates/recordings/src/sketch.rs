//! Enough of each frame to tell whether a clip has wild points.

use clips::Point;

const POINTS: usize = 128;

/// Some of a frame's points, and its outermost, where a wild one among thousands would be.
pub fn sketch(frame: &[Point]) -> Vec<Point> {
    if frame.len() <= POINTS {
        return frame.into();
    }
    let mut outermost = [[frame[0]; 2]; 3];
    for point in frame {
        for (axis, [low, high]) in outermost.iter_mut().enumerate() {
            if point[axis] < low[axis] {
                *low = *point;
            } else if point[axis] > high[axis] {
                *high = *point;
            }
        }
    }
    frame
        .iter()
        .step_by(frame.len().div_ceil(POINTS))
        .chain(outermost.as_flattened())
        .copied()
        .collect()
}

pub fn are_wild<'a>(sketches: impl IntoIterator<Item = &'a Vec<Point>>) -> bool {
    let filled = sketches.into_iter().filter(|sketch| !sketch.is_empty());
    clips::has_wild_points(&filled.map(Vec::as_slice).collect::<Vec<_>>())
}
