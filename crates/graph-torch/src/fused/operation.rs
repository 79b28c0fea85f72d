//! Where the fused operation runs, and what it is given there.

use super::cpu::{self, LANES};
use super::cuda;
use crate::shared_mlp::Groups;
use crate::{Dense, Mode, Result};
use tch::{Device, Kind, Tensor};
use torch_kernels::Launcher;

#[derive(Clone, Copy)]
pub enum Backend {
    Cpu,
    Cuda(&'static dyn Launcher),
}

impl Backend {
    /// `None` if only the plain layers can do this. The fused ones give no gradient for positions.
    pub fn of(layers: &[Dense], groups: &Groups) -> Result<Option<Self>> {
        let device = layers[0].weight.device();
        let plain_f32 =
            |t: &Tensor| t.device() == device && t.f_kind().is_ok_and(|k| k == Kind::Float);
        let applies = layers.len() >= 2
            && groups.members.numel() >= 2
            && plain_f32(&layers[0].weight)
            && [groups.points, groups.centres].iter().all(|t| plain_f32(t) && !t.requires_grad());
        Ok(match device {
            Device::Cpu if applies => Some(Self::Cpu),
            Device::Cuda(gpu) if applies && cuda::takes(groups) => {
                Some(Self::Cuda(cuda::PROGRAM.on(gpu)?))
            }
            _ => None,
        })
    }
}

/// What autograd differentiates. Widths are whole SIMD runs.
pub struct Operands {
    /// Each layer's weight as `[inputs, width]`, its gamma and its beta. The first one's weight has
    /// only the three rows for the offset.
    pub layers: Vec<[Tensor; 3]>,
    /// The features through the first layer: `[clouds, points, first width]`.
    pub projected: Option<Tensor>,
}

impl Operands {
    fn new(layers: &[Dense], features: Option<&Tensor>) -> Result<Self> {
        let mut operands = Self { layers: Vec::new(), projected: None };
        for (number, layer) in layers.iter().enumerate() {
            let weight = if number > 0 { &widened(&layer.weight)? } else { &layer.weight };
            let mut weight = widened(&weight.f_transpose(0, 1)?)?;
            if let (0, Some(features)) = (number, features) {
                let parts = weight.f_split_with_sizes([3, weight.size2()?.0 - 3], 0)?;
                operands.projected = Some(features.f_matmul(&parts[1])?.f_to_kind(Kind::Float)?);
                weight = parts[0].shallow_clone();
            }
            operands.layers.push([
                weight,
                widened(&layer.norm.scale)?,
                widened(&layer.norm.shift)?,
            ]);
        }
        Ok(operands)
    }

    /// As a backward pass returns their gradients.
    pub fn in_order(&self) -> Vec<&Tensor> {
        self.layers.iter().flatten().chain(&self.projected).collect()
    }
}

pub fn pool(backend: Backend, layers: &[Dense], groups: &Groups, mode: Mode) -> Result<Tensor> {
    let operands = Operands::new(layers, groups.features)?;
    let output = match backend {
        Backend::Cpu => cpu::pool(layers, &operands, groups, mode)?,
        Backend::Cuda(launcher) => cuda::pool(launcher, layers, &operands, groups, mode)?,
    };
    let width = layers[layers.len() - 1].norm.scale.size1()?;
    Ok(if output.size3()?.2 == width { output } else { output.f_narrow(2, 0, width)? })
}

/// Pads the last dimension with zeros to whole SIMD runs. The extra channels stay zero throughout.
pub fn widened(tensor: &Tensor) -> Result<Tensor> {
    let width = tensor.size().last().copied().unwrap_or(0) as usize;
    Ok(match width.next_multiple_of(LANES) - width {
        0 => tensor.shallow_clone(),
        missing => tensor.f_constant_pad_nd([0, missing as i64])?,
    })
}
