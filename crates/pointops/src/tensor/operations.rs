//! Checks the arguments once, then hands them to the device's implementation.

use super::clouds::same_device;
use super::{Clouds, cpu};
use crate::search::Rule;
use crate::{Result, check, ragged};
use tch::Tensor;

/// The points found for each query, padded to `k` so that they are safe to gather.
///
/// A short row repeats its first hit. A row with no hit holds index 0 at an infinite distance.
#[derive(Debug)]
pub struct Neighbours {
    /// `i64` `[clouds, queries, k]`.
    pub indices: Tensor,
    /// `f32` `[clouds, queries, k]`.
    pub squared_distances: Tensor,
    /// `i64` `[clouds, queries]`: how many of each row are real hits.
    pub counts: Tensor,
}

/// [`crate::farthest_point_sample`] of each cloud, as `[clouds, count]`.
pub fn farthest_point_sample<'a>(clouds: impl Into<Clouds<'a>>, count: usize) -> Result<Tensor> {
    sample(clouds.into(), count, None)
}

/// [`crate::farthest_point_sample_from`] of each cloud, from its own start.
pub fn farthest_point_sample_from<'a>(
    clouds: impl Into<Clouds<'a>>,
    count: usize,
    starts: &[usize],
) -> Result<Tensor> {
    sample(clouds.into(), count, Some(starts))
}

/// [`crate::knn`] of each cloud and its own queries.
pub fn knn<'a>(
    clouds: impl Into<Clouds<'a>>,
    queries: impl Into<Clouds<'a>>,
    k: usize,
) -> Result<Neighbours> {
    search(clouds.into(), queries.into(), Rule::NEAREST, k)
}

/// [`crate::knn_within`] of each cloud and its own queries.
pub fn knn_within<'a>(
    clouds: impl Into<Clouds<'a>>,
    queries: impl Into<Clouds<'a>>,
    radius: f32,
    k: usize,
) -> Result<Neighbours> {
    search(clouds.into(), queries.into(), Rule::within(radius)?, k)
}

/// [`crate::ball_query`] of each cloud and its own queries.
pub fn ball_query<'a>(
    clouds: impl Into<Clouds<'a>>,
    queries: impl Into<Clouds<'a>>,
    radius: f32,
    k: usize,
) -> Result<Neighbours> {
    search(clouds.into(), queries.into(), Rule::ball(radius)?, k)
}

fn sample(clouds: Clouds, count: usize, starts: Option<&[usize]>) -> Result<Tensor> {
    let clouds = clouds.checked("clouds")?;
    let starts = starts.map_or_else(|| vec![0; clouds.lengths.len()], Vec::from);
    check::batch_size(clouds.lengths.len(), starts.len(), "starts")?;
    clouds.each(|cloud, length| check::sampling(length, count, starts[cloud]))?;
    #[cfg(feature = "cuda")]
    if let Some(gpu) = super::cuda::launcher_for(&clouds.points)? {
        return super::cuda::sample(gpu, &clouds, count, &starts);
    }
    cpu::sample(&clouds, count, &starts)
}

fn search(clouds: Clouds, queries: Clouds, rule: Rule, k: usize) -> Result<Neighbours> {
    let (clouds, queries) = (clouds.checked("clouds")?, queries.checked("queries")?);
    same_device(&clouds.points, &queries.points)?;
    check::batch_size(clouds.lengths.len(), queries.lengths.len(), ragged::QUERIES)?;
    clouds.each(|cloud, length| check::searchable(length, queries.lengths[cloud]))?;
    check::output_size((queries.lengths.len() * queries.capacity).max(1), k)?;
    #[cfg(feature = "cuda")]
    if let Some(gpu) = super::cuda::launcher_for(&clouds.points)? {
        return super::cuda::search(gpu, &clouds, &queries, rule, k);
    }
    cpu::search(&clouds, &queries, rule, k)
}
