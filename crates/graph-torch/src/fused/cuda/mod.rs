//! The fused operation on a GPU.
//!
//! Each layer is one matrix product whose kernel applies the norm and ReLU below while it loads,
//! and takes its own statistics and the pool while it stores. So a member has one stored value a
//! channel, and none in the first layer, which is computed again wherever it is needed.
//!
//! Training multiplies in TF32 where there are tensor cores. Prediction is in `f32`.
#![allow(unsafe_code, reason = "launches kernels")]

mod backward;
mod forward;
mod job;
mod pass;

use super::operation::Operands;
use crate::shared_mlp::Groups;
use crate::torch::with_backward;
use crate::{Dense, Mode, Result};
use pass::Pass;
use tch::Tensor;
use torch_kernels::{Launcher, Program};

pub static PROGRAM: Program = Program::new(
    &[
        include_str!("tiles.cu"),
        include_str!("layers.cu"),
        include_str!("forward.cu"),
        include_str!("backward.cu"),
    ],
    &[],
);

/// The kernels count rows and points in 32 bits.
pub fn takes(groups: &Groups) -> bool {
    torch_kernels::SUPPORTED && groups.members.numel().max(groups.points.numel()) < 1 << 30
}

pub fn pool(
    launcher: &'static dyn Launcher,
    layers: &[Dense],
    operands: &Operands,
    groups: &Groups,
    mode: Mode,
) -> Result<Tensor> {
    let pass = Pass::new(launcher, operands, groups, mode)?;
    let output = forward::forward(&pass, layers, groups)?;
    with_backward(output, &operands.in_order(), move |of_output| {
        backward::backward(&pass, of_output)
    })
}
