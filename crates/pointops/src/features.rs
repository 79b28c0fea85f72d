//! Moves features between points.

use crate::{Error, Point, Result, check, knn};
use ndarray::{Array, Array2, ArrayView, ArrayView2, Axis, Dimension};

/// Added to distances, so that a query on a point takes that point's features.
pub(crate) const COINCIDENT: f32 = 1e-8;

/// Picks rows of `[points, channels]` features. The result is `indices`' shape, then `channels`.
///
/// ```
/// use pointops::ndarray::{aview2, array};
///
/// let cloud = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [9.0, 0.0, 0.0]];
/// let near = pointops::ball_query(&cloud, &[[9.0, 0.0, 0.0]], 0.5, 2)?;
/// let groups = pointops::gather(aview2(&cloud), near.padded(2)?.view())?;
/// assert_eq!(groups, array![[[9.0, 0.0, 0.0], [9.0, 0.0, 0.0]]]);
/// # Ok::<(), pointops::Error>(())
/// ```
pub fn gather<T: Copy, D: Dimension>(
    features: ArrayView2<T>,
    indices: ArrayView<u32, D>,
) -> Result<Array<T, D::Larger>> {
    let (points, channels) = features.dim();
    check::output_size(indices.len(), channels)?;
    let features = features.as_standard_layout();
    let rows = features.as_slice().unwrap_or_default();
    let mut picked = Vec::with_capacity(indices.len() * channels);
    for index in indices.iter().map(|&index| index as usize) {
        if index >= points {
            return Err(Error::OutOfRange { index, points });
        }
        picked.extend_from_slice(&rows[index * channels..][..channels]);
    }
    let mut shape = indices.view().insert_axis(Axis(indices.ndim())).raw_dim();
    shape[indices.ndim()] = channels;
    Ok(Array::from_shape_vec(shape, picked).expect("one row was picked for each index"))
}

/// Features at each query: those of its three nearest points, weighted by inverse distance.
///
/// `features` is `[points, channels]`; the result is `[queries, channels]`.
pub fn interpolate(
    points: &[Point],
    features: ArrayView2<f32>,
    queries: &[Point],
) -> Result<Array2<f32>> {
    if features.nrows() != points.len() {
        let (expected, found) = (format!("[{}, channels]", points.len()), features.shape().into());
        return Err(Error::Shape { role: "features", expected, found });
    }
    check::output_size(queries.len(), features.ncols())?;
    let near = knn(points, queries, 3)?;
    let weight = |squared: &f32| (squared.min(f32::MAX).sqrt() + COINCIDENT).recip();
    let mut blended = Array2::zeros((queries.len(), features.ncols()));
    for (query, mut row) in blended.outer_iter_mut().enumerate() {
        let weights = near.squared_distances(query).iter().map(weight);
        let total: f32 = weights.clone().sum();
        for (&point, weight) in near.row(query).iter().zip(weights) {
            row.scaled_add(weight / total, &features.row(point as usize));
        }
    }
    Ok(blended)
}
