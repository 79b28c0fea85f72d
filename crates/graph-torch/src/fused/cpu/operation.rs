//! The passes as a differentiable function of tensors.

use super::backward::backward;
use super::forward::{Saved, forward};
use super::norm::Statistics;
use super::problem::{Layer, Problem};
use super::sparse::Weight;
use crate::batch_norm::MOMENTUM;
use crate::fused::operation::{Operands, widened};
use crate::shared_mlp::Groups;
use crate::torch::{Shared, with_backward};
use crate::{Dense, Mode, Result};
use tch::Tensor;

pub fn pool(layers: &[Dense], operands: &Operands, groups: &Groups, mode: Mode) -> Result<Tensor> {
    let problem = problem(groups, operands)?;
    let running = (mode == Mode::Eval).then(|| layers.iter().map(running).collect()).transpose()?;
    let (output, saved) = forward(&problem, running)?;
    if mode == Mode::Train {
        update_running(layers, &saved, problem.rows())?;
    }
    with_backward(output.into_tensor(), &operands.in_order(), move |of_output| {
        gradients(&problem, &saved, of_output)
    })
}

fn problem(groups: &Groups, Operands { layers, projected }: &Operands) -> Result<Problem> {
    let (clouds, count, neighbours) = groups.members.size3()?;
    let layers = layers.iter().map(|[weight, gamma, beta]| {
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
        projected: projected.as_ref().map(Shared::new).transpose()?,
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
