//! Batches of equally sized clouds as ndarray views of any strides, spread over threads.
//!
//! Clouds are `[clouds, points, 3]` and queries `[clouds, queries, 3]`.
//!
//! ```
//! use pointops::{batch, ndarray::array};
//!
//! let clouds = array![[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [5.0, 0.0, 0.0]]];
//! assert_eq!(batch::farthest_point_sample(clouds.view(), 2)?, array![[0, 2]]);
//! assert_eq!(batch::knn(clouds.view(), clouds.view(), 2)?[0].row(2), [2, 1]);
//! # Ok::<(), pointops::Error>(())
//! ```

use crate::{Error, Neighbours, Point, Result, ragged};
use ndarray::{Array2, ArrayView3};
use std::borrow::Cow;

/// [`crate::farthest_point_sample`] of each cloud, as `[clouds, count]`.
pub fn farthest_point_sample(clouds: ArrayView3<f32>, count: usize) -> Result<Array2<u32>> {
    farthest_point_sample_from(clouds, count, &vec![0; clouds.dim().0])
}

/// [`crate::farthest_point_sample_from`] of each cloud, from its own start.
pub fn farthest_point_sample_from(
    clouds: ArrayView3<f32>,
    count: usize,
    starts: &[usize],
) -> Result<Array2<u32>> {
    let picks = ragged::farthest_point_sample_from(&split("clouds", clouds)?, count, starts)?;
    Ok(Array2::from_shape_fn((picks.len(), count), |(cloud, pick)| picks[cloud][pick]))
}

/// [`crate::knn`] of each cloud and its own queries.
pub fn knn(clouds: ArrayView3<f32>, queries: ArrayView3<f32>, k: usize) -> Result<Vec<Neighbours>> {
    ragged::knn(&split("clouds", clouds)?, &split("queries", queries)?, k)
}

/// [`crate::knn_within`] of each cloud and its own queries.
pub fn knn_within(
    clouds: ArrayView3<f32>,
    queries: ArrayView3<f32>,
    radius: f32,
    k: usize,
) -> Result<Vec<Neighbours>> {
    ragged::knn_within(&split("clouds", clouds)?, &split("queries", queries)?, radius, k)
}

/// [`crate::ball_query`] of each cloud and its own queries.
pub fn ball_query(
    clouds: ArrayView3<f32>,
    queries: ArrayView3<f32>,
    radius: f32,
    k: usize,
) -> Result<Vec<Neighbours>> {
    ragged::ball_query(&split("clouds", clouds)?, &split("queries", queries)?, radius, k)
}

/// One slice of points a cloud, copied only if it is strided.
fn split<'a>(role: &'static str, batch: ArrayView3<'a, f32>) -> Result<Vec<Cow<'a, [Point]>>> {
    if batch.dim().2 != 3 {
        let (expected, found) = ("[clouds, points, 3]".into(), batch.shape().to_vec());
        return Err(Error::Shape { role, expected, found });
    }
    let clouds = batch.into_outer_iter().map(|cloud| match cloud.to_slice() {
        Some(values) => Cow::Borrowed(values.as_chunks().0),
        None => cloud.outer_iter().map(|point| [point[0], point[1], point[2]]).collect(),
    });
    Ok(clouds.collect())
}
