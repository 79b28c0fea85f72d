//! Still clutter: the returns of walls and furniture, which a radar reports in every frame.

use crate::{Cloud, Point, Result};

/// A point is compared with at most this many frames, from all over its clip.
const WITNESSES: usize = 16;
/// With fewer, a slow person would be taken for clutter.
const LEAST_WITNESSES: usize = 4;
/// Metres a second. What is slower does not count as moving.
pub const STILL: f32 = 0.05;
/// A radar that reports exact zeros tells clutter from somebody who stands and sways.
const ZERO: f32 = 0.005;
/// Metres. A radar is sure of a return's distance, but far less of its direction.
const WANDER: f32 = 0.15;

/// Which points of each frame are not clutter. `velocity` is that channel's place.
///
/// A point that is known to be still is clutter if a quarter of the frames have a still one near
/// it. With no velocity, half must, and nearer than its neighbours in its own frame are: points
/// that are scattered over a body seldom manage that.
pub fn moving(frames: &[Cloud], velocity: Option<usize>) -> Result<Vec<Vec<bool>>> {
    let velocity_of = |frame: &Cloud, at: usize| {
        Some(frame.values[at * (frame.values.len() / frame.points.len()) + velocity?])
    };
    let has_zero =
        |frame: &Cloud| (0..frame.points.len()).any(|at| velocity_of(frame, at) == Some(0.0));
    let slowest = if frames.iter().any(has_zero) { ZERO } else { STILL };
    let still = |frame: &Cloud| -> Vec<usize> {
        let is_still =
            |at: &usize| velocity_of(frame, *at).is_none_or(|velocity| velocity.abs() < slowest);
        (0..frame.points.len()).filter(is_still).collect()
    };
    let still: Vec<_> = frames.iter().map(still).collect();
    let places =
        |(frame, still): (&Cloud, &Vec<usize>)| still.iter().map(|&at| frame.points[at]).collect();
    let places: Vec<Vec<Point>> = frames.iter().zip(&still).map(places).collect();
    let count = frames.len().min(WITNESSES + 1);
    let witnesses = || (0..count).map(|number| (2 * number + 1) * frames.len() / (2 * count));

    let marks = |number: usize| {
        let (own, mut marks) = (&places[number], vec![true; frames[number].points.len()]);
        if own.is_empty() || count <= LEAST_WITNESSES {
            return Ok(marks);
        }
        let reaches: Vec<_> = match velocity {
            Some(_) => vec![WANDER.powi(2); own.len()],
            None => nearest(own, own, 2)?.iter().map(|d| (d / 4.0).min(WANDER.powi(2))).collect(),
        };
        let (mut seen, mut asked) = (vec![0; own.len()], 0);
        for witness in witnesses().filter(|&witness| witness != number) {
            asked += 1;
            for ((seen, distance), reach) in
                seen.iter_mut().zip(nearest(&places[witness], own, 1)?).zip(&reaches)
            {
                *seen += usize::from(distance <= *reach);
            }
        }
        let one_in = if velocity.is_some() { 4 } else { 2 };
        still[number].iter().zip(seen).for_each(|(&at, seen)| marks[at] = seen * one_in < asked);
        Ok(marks)
    };
    (0..frames.len()).map(marks).collect()
}

/// The squared distance from each query to its `nth` nearest point, if there are so many.
fn nearest(points: &[Point], queries: &[Point], nth: usize) -> Result<Vec<f32>> {
    if points.len() < nth {
        return Ok(vec![f32::INFINITY; queries.len()]);
    }
    let found = pointops::knn(points, queries, nth)?;
    Ok((0..queries.len()).map(|query| found.squared_distances(query)[nth - 1]).collect())
}
