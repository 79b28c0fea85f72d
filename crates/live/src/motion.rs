//! Tells a moving person from a still one, whose points also change from frame to frame.

use clips::{Cloud, Point, Result, STILL};
use std::collections::VecDeque;

/// Seconds between the frames that are compared.
const LAG: f64 = 0.2;
/// About this many points of a frame are compared.
const POINTS: usize = 512;
/// Metres. No point has moved that is this near to an earlier one.
const NOISE: f32 = 0.06;
/// Nor has one that is within this many times the usual distance between neighbours.
const SPACINGS: f32 = 1.8;
/// A hand is about this share of a body's points.
const MOVED_SHARE: f32 = 0.006;

/// A lone moving return is a radar's noise.
const LEAST_RETURNS: usize = 2;

#[derive(Debug, Default)]
pub struct Motion {
    recent: VecDeque<(f64, Vec<Point>)>,
    began: Option<f64>,
}

impl Motion {
    /// If something has moved by this frame, the time of the frame that it has moved from.
    pub fn since(&mut self, time: f64, frame: &[Point]) -> Result<Option<f64>> {
        let now: Vec<_> =
            frame.iter().step_by(frame.len().div_ceil(POINTS).max(1)).copied().collect();
        self.began.get_or_insert(time);
        while self.recent.get(1).is_some_and(|second| second.0 <= time - LAG + 1e-6) {
            self.recent.pop_front();
        }
        let mut moved = None;
        // Whoever comes back after a gap has not moved from where the last person stood.
        if let Some((then, before)) =
            self.recent.front().filter(|(then, _)| time - then < 3.0 * LAG)
        {
            let mut spacings = distances(&now, &now[..now.len().min(32)], 2)?;
            let middle = spacings.len() / 2;
            let spacing = *spacings.select_nth_unstable_by(middle, f32::total_cmp).1;
            let reach = NOISE.powi(2).max(SPACINGS.powi(2) * spacing);
            let far = distances(before, &now, 1)?
                .into_iter()
                .filter(|&distance| distance > reach)
                .count();
            moved = (far as f32 > MOVED_SHARE * now.len() as f32).then_some(*then);
        }
        self.recent.push_back((time, now));
        Ok(moved)
    }

    /// The same for a radar, which measures movement. `velocity` is that channel's place.
    pub fn by_velocity(&mut self, time: f64, frame: Cloud, velocity: usize) -> Option<f64> {
        self.began.get_or_insert(time);
        let each = frame.values.len() / frame.points.len().max(1);
        let velocities = frame.values.iter().skip(velocity).step_by(each.max(1));
        (velocities.filter(|velocity| velocity.abs() > STILL).count() >= LEAST_RETURNS)
            .then_some(time)
    }

    /// The time of the first frame with somebody in it.
    pub fn began(&self) -> Option<f64> {
        self.began
    }
}

/// The squared distance from each query to its `nth` nearest point.
fn distances(points: &[Point], queries: &[Point], nth: usize) -> Result<Vec<f32>> {
    let found = pointops::knn(points, queries, nth)?;
    Ok((0..queries.len())
        .map(|query| found.squared_distances(query).last().map_or(0.0, |d| *d))
        .collect())
}
