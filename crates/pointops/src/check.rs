//! The input rules that every interface shares.

use crate::{Error, Point, Result};

/// Indices are compared in signed 32-bit lanes, and the largest value marks padding.
const MAX_POINTS: usize = i32::MAX as usize - 1;
const MAX_OUTPUT: usize = 1 << 31;

pub fn cloud(points: &[Point]) -> Result<()> {
    cloud_size(points.len())?;
    finite("point", points)
}

pub fn cloud_size(points: usize) -> Result<()> {
    at_most("points", points as u128, MAX_POINTS)
}

pub fn finite(role: &'static str, points: &[Point]) -> Result<()> {
    // No early exit, so that the usual case is vectorised.
    let all_finite = |values: &[f32]| values.iter().fold(true, |all, v| all & v.is_finite());
    if all_finite(points.as_flattened()) {
        return Ok(());
    }
    let index = points.iter().take_while(|point| all_finite(*point)).count();
    Err(Error::NotFinite { role, index, point: points[index] })
}

pub fn squared_radius(radius: f32) -> Result<f32> {
    if radius.is_finite() && radius >= 0.0 {
        Ok(radius * radius)
    } else {
        Err(Error::Radius(radius))
    }
}

pub fn sampling(points: usize, count: usize, start: usize) -> Result<()> {
    if count > points {
        Err(Error::TooFewPoints { count, points })
    } else if count > 0 && start >= points {
        Err(Error::OutOfRange { index: start, points })
    } else {
        Ok(())
    }
}

pub fn searchable(points: usize, queries: usize) -> Result<()> {
    if points == 0 && queries > 0 { Err(Error::EmptyCloud) } else { Ok(()) }
}

pub fn batch_size(clouds: usize, others: usize, role: &'static str) -> Result<()> {
    if clouds == others { Ok(()) } else { Err(Error::BatchSize { clouds, others, role }) }
}

pub fn output_size(rows: usize, width: usize) -> Result<()> {
    at_most("output values", rows as u128 * width as u128, MAX_OUTPUT)
}

fn at_most(what: &'static str, size: u128, limit: usize) -> Result<()> {
    if size > limit as u128 { Err(Error::TooLarge { what, size, limit }) } else { Ok(()) }
}
