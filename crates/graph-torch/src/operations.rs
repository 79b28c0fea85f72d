//! Each of a graph's operations in tch's terms.

use crate::batch_norm::BatchNorm;
use crate::shared_mlp::{Groups, SharedMlp};
use crate::tensors::signed;
use crate::{CustomOperations, Mode, Result};
use graph::{Grouping, NORM_EPSILON, Node, Operation, Pooled, Reduction};
use pointops::tensor::{Clouds, ball_query, farthest_point_sample, gather, knn_within};
use tch::{Kind, Tensor};

/// What all nodes of one run share.
pub struct Context<'a> {
    pub input: &'a Tensor,
    pub batch: i64,
    pub mode: Mode,
    pub custom: &'a CustomOperations,
    pub known_finite: bool,
}

impl Context<'_> {
    fn clouds<'a>(&self, points: &'a Tensor) -> Clouds<'a> {
        if self.known_finite { Clouds::from(points).known_finite() } else { points.into() }
    }
}

/// `own` is the node's parameters, or its constant.
pub fn compute(
    context: &Context,
    node: &Node,
    inputs: &[Tensor],
    own: &[Tensor],
) -> Result<Tensor> {
    let shape = || [vec![context.batch], signed(node.shape())].concat();
    let dim = |axis: usize| axis as i64 + 1;
    Ok(match node.operation {
        Operation::Input { .. } => context.input.shallow_clone(),
        Operation::Constant { .. } | Operation::Learned { .. } => {
            own[0].f_expand(shape(), false)?
        }
        Operation::Slice { axis, start, length, step } => {
            slice(&inputs[0], dim(axis), start.into(), length as i64, step as i64)?
        }
        Operation::Reshape { .. } => inputs[0].f_reshape(shape())?,
        Operation::Concat { axis } => Tensor::f_cat(inputs, dim(axis))?,
        Operation::Transpose { axes: [a, b] } => inputs[0].f_transpose(dim(a), dim(b))?,
        Operation::Linear { .. } => inputs[0].f_contiguous()?.f_linear(&own[0], own.get(1))?,
        Operation::BatchNorm { .. } => BatchNorm::of(own)
            .forward(&inputs[0].f_flatten(0, -2)?, context.mode)?
            .f_reshape(shape())?,
        Operation::LayerNorm { .. } => {
            inputs[0].f_layer_norm(own[0].size(), own.first(), own.get(1), NORM_EPSILON, true)?
        }
        Operation::Relu => inputs[0].f_relu()?,
        Operation::Gelu => inputs[0].f_gelu("none")?,
        Operation::Abs => inputs[0].f_abs()?,
        Operation::Dropout => inputs[0].shallow_clone(),
        Operation::Softmax { axis } => inputs[0].f_softmax(dim(axis), None)?,
        Operation::Add => inputs[0].f_add(&inputs[1])?,
        Operation::Subtract => inputs[0].f_sub(&inputs[1])?,
        Operation::Multiply => inputs[0].f_mul(&inputs[1])?,
        Operation::MatMul => inputs[0].f_matmul(&inputs[1])?,
        Operation::Reduce { reduction, axis } => match reduction {
            Reduction::Max => inputs[0].f_max_dim(dim(axis), false)?.0,
            Reduction::Sum => inputs[0].f_sum_dim_intlist(dim(axis), false, None)?,
            Reduction::Mean => inputs[0].f_mean_dim(dim(axis), false, None)?,
        },
        Operation::Sample { count } => {
            farthest_point_sample(context.clouds(&points(&inputs[0])?), count)?.f_reshape(shape())?
        }
        Operation::Group { grouping, radius, neighbours } => {
            let [cloud, centres] = [points(&inputs[0])?, points(&inputs[1])?];
            let [cloud, centres] = [&cloud, &centres].map(|points| context.clouds(points));
            let near = match grouping {
                Grouping::KnnWithin => knn_within(cloud, centres, radius, neighbours)?,
                Grouping::BallQuery => ball_query(cloud, centres, radius, neighbours)?,
            };
            near.indices.f_reshape(shape())?
        }
        Operation::Gather => {
            let rows = by_cloud(&inputs[0])?;
            gather(&rows, &inputs[1].f_reshape([rows.size3()?.0, -1])?)?.f_reshape(shape())?
        }
        Operation::PooledMlp { .. } => {
            let inputs = Pooled::of(&Vec::from_iter(inputs)).expect("the graph has checked them");
            pooled_mlp(inputs, &SharedMlp::of(own), context.mode)?.f_reshape(shape())?
        }
        Operation::Custom { ref name, .. } => context.custom.get(name)?(inputs, context.mode)?,
    })
}

/// With one axis for all clouds of the batch.
fn by_cloud(tensor: &Tensor) -> Result<Tensor> {
    Ok(tensor.f_flatten(0, -3)?)
}

/// Under autocast, computed points may have become bf16.
fn points(tensor: &Tensor) -> Result<Tensor> {
    by_cloud(&tensor.f_to_kind(Kind::Float)?.f_contiguous()?)
}

fn slice(input: &Tensor, dim: i64, start: i64, length: i64, step: i64) -> Result<Tensor> {
    let (mut shape, end) = (input.size(), start + (length - 1) * step + 1);
    let size = std::mem::replace(&mut shape[dim as usize], length);
    if start >= 0 && end <= size {
        let inside = input.f_slice(dim, start, end, step)?;
        // Several nodes read a cloud's points, and each would copy them.
        return Ok(if shape.last() == Some(&3) { inside.f_contiguous()? } else { inside });
    }
    if start >= size || end <= 0 {
        // Not a new tensor, so that what comes before still gets a gradient.
        return Ok(input.f_narrow(dim, 0, 1)?.f_mul_scalar(0.0)?.f_expand(shape, false)?);
    }
    // From the last axis inwards. A negative pad cuts.
    let pads = [vec![0; 2 * (shape.len() - 1 - dim as usize)], vec![-start, end - size]].concat();
    let padded = input.f_constant_pad_nd(pads)?;
    Ok(if step == 1 { padded } else { padded.f_slice(dim, 0, None, step)? })
}

fn pooled_mlp(inputs: Pooled<&Tensor>, mlp: &SharedMlp, mode: Mode) -> Result<Tensor> {
    let (cloud, features) = (&points(inputs.points)?, inputs.features.map(by_cloud).transpose()?);
    let (centres, members) = &match inputs.groups {
        Some([centres, members]) => (points(centres)?, by_cloud(members)?),
        None => {
            let ((clouds, count, _), device) = (cloud.size3()?, cloud.device());
            let everything = Tensor::f_arange(count, (Kind::Int64, device))?;
            (
                Tensor::f_zeros([clouds, 1, 3], (Kind::Float, device))?,
                everything.f_repeat([clouds, 1, 1])?,
            )
        }
    };
    mlp.pool(&Groups { points: cloud, features: features.as_ref(), centres, members }, mode)
}
