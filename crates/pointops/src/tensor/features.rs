//! Moves features between points. Built from torch's own operations, so gradients flow.

use super::clouds::{expect_kind, same_device, wrong_shape};
use super::{Clouds, knn};
use crate::Result;
use crate::features::COINCIDENT;
use tch::{Kind, Tensor};

/// Picks points' features by index.
///
/// # Shapes
/// `features` is `[clouds, points, channels]` and `indices` is `[clouds, ...]`; the result is
/// `[clouds, ..., channels]`.
pub fn gather(features: &Tensor, indices: &Tensor) -> Result<Tensor> {
    let [clouds, _, channels] = features.size()[..] else {
        return Err(wrong_shape("features", "[clouds, points, channels]", features));
    };
    let shape = indices.size();
    if shape.first() != Some(&clouds) {
        return Err(wrong_shape("indices", &format!("[{clouds}, ...]"), indices));
    }
    expect_kind("indices", Kind::Int64, indices)?;
    same_device(features, indices)?;
    let picks = shape[1..].iter().product();
    let spread =
        indices.f_reshape([clouds, picks, 1])?.f_expand([clouds, picks, channels], false)?;
    Ok(features.f_gather(1, &spread, false)?.f_reshape([shape, vec![channels]].concat())?)
}

/// [`crate::interpolate`] of each cloud, with gradients for `features`.
///
/// # Shapes
/// `features` is `[clouds, points, channels]`; the result is `[clouds, queries, channels]`, and
/// is zero beyond a ragged batch's queries.
pub fn interpolate<'a>(
    clouds: impl Into<Clouds<'a>>,
    features: &Tensor,
    queries: impl Into<Clouds<'a>>,
) -> Result<Tensor> {
    let clouds = clouds.into();
    let near = knn(clouds, queries, 3)?;
    let expected = &clouds.tensor().size()[..2];
    if !features.size().starts_with(expected) {
        let expected = format!("[{}, {}, channels]", expected[0], expected[1]);
        return Err(wrong_shape("features", &expected, features));
    }
    let slots = Tensor::f_arange(3, (Kind::Int64, near.counts.device()))?;
    let real = slots.f_lt_tensor(&near.counts.f_unsqueeze(-1)?)?;
    let distances = near.squared_distances.f_clamp_max(f64::from(f32::MAX))?.f_sqrt()?;
    let weights = distances.f_add_scalar(f64::from(COINCIDENT))?.f_reciprocal()?.f_mul(&real)?;
    let total =
        weights.f_sum_dim_intlist(-1, true, None)?.f_clamp_min(f64::from(f32::MIN_POSITIVE))?;
    let weights = weights.f_div(&total)?.f_unsqueeze(-1)?;
    Ok(gather(features, &near.indices)?.f_mul(&weights)?.f_sum_dim_intlist(-2, false, None)?)
}
