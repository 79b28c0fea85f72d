//! The fused pass as a differentiable function of tensors.

use super::backward::backward;
use super::forward::{Saved, forward};
use super::matrix::LANES;
use super::norm::Statistics;
use super::problem::{Layer, Problem};
use super::sparse::Weight;
use crate::batch_norm::MOMENTUM;
use crate::shared_mlp::Groups;
use crate::torch::{Shared, with_backward};
use crate::{Dense, Mode, Result};
use tch::{Device, Kind, Tensor};

/// Whether [`pool`] can do this. It gives no gradient for positions.
pub fn applies(layers: &[Dense], groups: &Groups) -> bool {
    let plain_f32 =
        |t: &Tensor| t.device() == Device::Cpu && t.f_kind().is_ok_and(|k| k == Kind::Float);
    layers.len() >= 2
        && groups.members.numel() >= 2
        && plain_f32(&layers[0].weight)
        && [groups.points, groups.centres].iter().all(|t| plain_f32(t) && !t.requires_grad())
}

pub fn pool(layers: &[Dense], groups: &Groups, mode: Mode) -> Result<Tensor> {
    // What autograd differentiates: each layer's weight, gamma and beta, then the projection.
    let mut inputs = Vec::new();
    let mut projected = None;
    for (number, layer) in layers.iter().enumerate() {
        let weight = if number > 0 { &widened(&layer.weight)? } else { &layer.weight };
        let mut weight = widened(&weight.f_transpose(0, 1)?)?;
        if let (0, Some(features)) = (number, groups.features) {
            projected = Some(features.f_matmul(&weight.f_slice(0, 3, None, 1)?)?);
            weight = weight.f_narrow(0, 0, 3)?;
        }
        inputs.extend([weight, widened(&layer.norm.scale)?, widened(&layer.norm.shift)?]);
    }
    let problem = problem(groups, &inputs, projected.as_ref())?;
    inputs.extend(projected);

    let running = (mode == Mode::Eval).then(|| layers.iter().map(running).collect()).transpose()?;
    let (output, saved) = forward(&problem, running)?;
    if mode == Mode::Train {
        update_running(layers, &saved, problem.rows())?;
    }
    let output = with_backward(output.into_tensor(), &inputs, move |of_output| {
        gradients(&problem, &saved, of_output)
    })?;
    let width = layers[layers.len() - 1].norm.scale.size1()?;
    Ok(if output.size3()?.2 == width { output } else { output.f_narrow(2, 0, width)? })
}

/// Pads the last dimension with zeros to whole SIMD runs. The extra channels stay zero throughout.
fn widened(tensor: &Tensor) -> Result<Tensor> {
    let width = tensor.size().last().copied().unwrap_or(0) as usize;
    Ok(match width.next_multiple_of(LANES) - width {
        0 => tensor.shallow_clone(),
        missing => tensor.f_constant_pad_nd([0, missing as i64])?,
    })
}

fn problem(groups: &Groups, parameters: &[Tensor], projected: Option<&Tensor>) -> Result<Problem> {
    let (clouds, count, neighbours) = groups.members.size3()?;
    let layers = parameters.as_chunks().0.iter().map(|[weight, gamma, beta]| {
        Ok(Layer {
            weight: Shared::new(weight)?,
            gamma: Shared::new(gamma)?,
            beta: Shared::new(beta)?,
        })
    });
    let layers: Vec<_> = layers.collect::<Result<_>>()?;
    Ok(Problem {
        clouds: clouds as usize,
        points: groups.points.size3()?.1 as usize,
        groups: count as usize,
        neighbours: neighbours as usize,
        positions: Shared::new(groups.points)?,
        centres: Shared::new(groups.centres)?,
        members: Shared::new(groups.members)?,
        projected: projected.map(Shared::new).transpose()?,
        weights: layers[1..].iter().map(|layer| Weight::new(layer.matrix())).collect(),
        layers,
    })
}

fn running(layer: &Dense) -> Result<Statistics> {
    let values = |tensor: &Tensor| -> Result<_> { Ok(Shared::new(&widened(tensor)?)?.to_vec()) };
    Ok(Statistics {
        mean: values(&layer.norm.running_mean)?,
        variance: values(&layer.norm.running_var)?,
    })
}

fn update_running(layers: &[Dense], saved: &Saved, rows: usize) -> Result<()> {
    for (layer, norm) in layers.iter().zip(&saved.norms) {
        let width = layer.norm.scale.numel();
        let mean = Tensor::f_from_slice(&norm.statistics.mean[..width])?;
        let unbiased = Tensor::f_from_slice(&norm.statistics.variance[..width])?
            .f_mul_scalar(rows as f64 / (rows - 1) as f64)?;
        let _ = layer.norm.running_mean.shallow_clone().f_lerp_(&mean, MOMENTUM)?;
        let _ = layer.norm.running_var.shallow_clone().f_lerp_(&unbiased, MOMENTUM)?;
    }
    Ok(())
}

fn gradients(problem: &Problem, saved: &Saved, of_output: &Tensor) -> Result<Vec<Tensor>> {
    let found = backward(problem, saved, &Shared::new(of_output)?)?;
    let mut gradients = Vec::new();
    for (weight, norm) in found.of_weights.iter().zip(&found.of_norms) {
        gradients.push(Tensor::f_from_slice(weight)?.f_view([-1, weight.width as i64])?);
        gradients
            .extend([Tensor::f_from_slice(&norm.of_gamma)?, Tensor::f_from_slice(&norm.of_beta)?]);
    }
    gradients.extend(problem.projected.is_some().then(|| found.of_projected.into_tensor()));
    Ok(gradients)
}
