//! Batches of clouds of any sizes, spread over threads.
//!
//! ```
//! let clouds = [vec![[0.0; 3], [1.0; 3], [5.0; 3]], vec![[2.0; 3], [3.0; 3]]];
//! assert_eq!(pointops::ragged::farthest_point_sample(&clouds, 2)?, [[0, 2], [0, 1]]);
//! # Ok::<(), pointops::Error>(())
//! ```

use crate::{Neighbours, Point, Result, check};
use rayon::prelude::*;

/// Anything that lends a slice of points, such as `Vec<Point>` or `&[Point]`.
pub trait Cloud: AsRef<[Point]> + Sync {}

impl<T: AsRef<[Point]> + Sync> Cloud for T {}

/// [`crate::farthest_point_sample`] of each cloud.
pub fn farthest_point_sample(clouds: &[impl Cloud], count: usize) -> Result<Vec<Vec<u32>>> {
    farthest_point_sample_from(clouds, count, &vec![0; clouds.len()])
}

/// [`crate::farthest_point_sample_from`] of each cloud, from its own start.
pub fn farthest_point_sample_from(
    clouds: &[impl Cloud],
    count: usize,
    starts: &[usize],
) -> Result<Vec<Vec<u32>>> {
    each(clouds, starts, "starts", |cloud, &start| {
        crate::farthest_point_sample_from(cloud, count, start)
    })
}

/// [`crate::knn`] of each cloud and its own queries.
pub fn knn(clouds: &[impl Cloud], queries: &[impl Cloud], k: usize) -> Result<Vec<Neighbours>> {
    each(clouds, queries, QUERIES, |cloud, queries| crate::knn(cloud, queries.as_ref(), k))
}

/// [`crate::knn_within`] of each cloud and its own queries.
pub fn knn_within(
    clouds: &[impl Cloud],
    queries: &[impl Cloud],
    radius: f32,
    k: usize,
) -> Result<Vec<Neighbours>> {
    each(clouds, queries, QUERIES, |cloud, queries| {
        crate::knn_within(cloud, queries.as_ref(), radius, k)
    })
}

/// [`crate::ball_query`] of each cloud and its own queries.
pub fn ball_query(
    clouds: &[impl Cloud],
    queries: &[impl Cloud],
    radius: f32,
    k: usize,
) -> Result<Vec<Neighbours>> {
    each(clouds, queries, QUERIES, |cloud, queries| {
        crate::ball_query(cloud, queries.as_ref(), radius, k)
    })
}

pub(crate) const QUERIES: &str = "sets of queries";

fn each<A: Sync, T: Send>(
    clouds: &[impl Cloud],
    arguments: &[A],
    role: &'static str,
    operation: impl Fn(&[Point], &A) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    check::batch_size(clouds.len(), arguments.len(), role)?;
    let results: Vec<_> = (clouds.par_iter().zip(arguments))
        .map(|(cloud, argument)| operation(cloud.as_ref(), argument))
        .collect();
    first_error(results)
}

/// In order, so that the error names the first bad cloud whatever the threads did.
pub(crate) fn first_error<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
    let results = results.into_iter().enumerate();
    results.map(|(cloud, result)| result.map_err(|error| error.in_cloud(cloud))).collect()
}
