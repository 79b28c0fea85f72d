//! The memory that the forward pass fills and the backward pass reads.

use super::job::{Address, COPIES, Job, Layer, Members, NORM_ROWS, STRIP, THREADS, TILE_ROWS};
use crate::batch_norm::{EPSILON, MOMENTUM};
use crate::fused::operation::Operands;
use crate::shared_mlp::Groups;
use crate::{Mode, Result};
use bytemuck::Zeroable;
use std::ffi::CStr;
use tch::{Kind, Tensor};
use torch_kernels::Launcher;

/// About as many blocks as a large GPU runs at once.
pub const FULL_GRID: usize = 256;

pub struct Pass {
    launcher: &'static dyn Launcher,
    pub mode: Mode,
    /// Clouds, groups a cloud and neighbours.
    pub shape: [usize; 3],
    pub layers: Vec<Stage>,
    pub projected: Option<Tensor>,
    offsets: Tensor,
    winners: Tensor,
}

pub struct Stage {
    pub width: usize,
    pub weight: Tensor,
    gamma: Tensor,
    beta: Tensor,
    norm: Tensor,
    linear: Option<Tensor>,
}

impl Pass {
    pub fn new(
        launcher: &'static dyn Launcher,
        operands: &Operands,
        groups: &Groups,
        mode: Mode,
    ) -> Result<Self> {
        let (clouds, count, neighbours) = groups.members.size3()?;
        let (rows, device) = (clouds * count * neighbours, groups.points.device());
        let floats = |shape: [i64; 2]| Tensor::f_empty(shape, (Kind::Float, device));
        let last = operands.layers.len() - 1;
        let stage = |(number, [weight, gamma, beta]): (usize, &[Tensor; 3])| -> Result<_> {
            let width = gamma.size1()?;
            let kept = number > 0 && (number < last || mode == Mode::Train);
            Ok(Stage {
                width: width as usize,
                weight: in_quads(weight)?,
                gamma: in_quads(gamma)?,
                beta: in_quads(beta)?,
                norm: floats([NORM_ROWS as i64, width])?,
                linear: kept.then(|| floats([rows, width])).transpose()?,
            })
        };
        let layers: Vec<_> =
            operands.layers.iter().enumerate().map(stage).collect::<Result<_>>()?;
        let pooled = [clouds * count, layers[last].width as i64];
        Ok(Self {
            launcher,
            mode,
            shape: [clouds, count, neighbours].map(|size| size as usize),
            layers,
            projected: operands.projected.as_ref().map(in_quads).transpose()?,
            offsets: floats([rows, 4])?,
            winners: Tensor::f_zeros(pooled, (Kind::Int64, device))?,
        })
    }

    pub fn groups(&self) -> usize {
        self.shape[0] * self.shape[1]
    }

    pub fn rows(&self) -> usize {
        self.groups() * self.shape[2]
    }

    pub fn last(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn empty(&self, shape: &[usize], kind: Kind) -> Result<Tensor> {
        let shape: Vec<_> = shape.iter().map(|&size| size as i64).collect();
        Ok(Tensor::f_empty(shape, (kind, self.offsets.device()))?)
    }

    /// Vectors of zeros, all cleared at once.
    pub fn zeros(&self, lengths: impl Iterator<Item = usize>, kind: Kind) -> Result<Vec<Tensor>> {
        let lengths: Vec<_> = lengths.map(|length| length as i64).collect();
        let whole = Tensor::f_zeros([lengths.iter().sum()], (kind, self.offsets.device()))?;
        Ok(whole.f_split_with_sizes(lengths, 0)?)
    }

    /// The lengths of each layer's two sums.
    pub fn totals(&self) -> impl Iterator<Item = usize> {
        self.layers.iter().map(|layer| COPIES * 2 * layer.width)
    }

    /// What every kernel of a layer is given. Each adds the addresses that only it needs.
    pub fn job(&self, number: usize) -> Job {
        let layer = |number: usize| {
            let stage = &self.layers[number];
            Layer {
                weight: Address::of(&stage.weight),
                gamma: Address::of(&stage.gamma),
                beta: Address::of(&stage.beta),
                norm: Address::of(&stage.norm),
                linear: Address::of(&stage.linear),
                winners: Address::of((number == self.last()).then_some(&self.winners)),
                width: stage.width as u32,
                ..Layer::zeroed()
            }
        };
        let members = Members {
            offsets: Address::of(&self.offsets),
            projected: Address::of(&self.projected),
            rows: self.rows() as u32,
            neighbours: self.shape[2] as u32,
            ..Members::zeroed()
        };
        Job {
            members,
            below: number.checked_sub(1).map_or_else(Layer::zeroed, layer),
            layer: layer(number),
            batch_rows: if self.mode == Mode::Train { members.rows } else { 0 },
            momentum: MOMENTUM as f32,
            epsilon: EPSILON as f32,
            ..Job::zeroed()
        }
    }

    /// The kernel for a product of this width, of a narrow and a wide one, and its blocks.
    pub fn product(&self, [narrow, wide]: [&'static CStr; 2], width: usize) -> (&CStr, usize) {
        let wide_tiles = self.rows().div_ceil(TILE_ROWS) * width.div_ceil(2 * STRIP);
        match width.div_ceil(STRIP).is_multiple_of(2) && wide_tiles >= FULL_GRID {
            true => (wide, wide_tiles),
            false => (narrow, strips(self.rows(), width)),
        }
    }

    /// # Safety
    /// The job has every address that the kernel uses, each of a tensor that is still alive. It
    /// may be dropped at once, since torch reuses freed memory only for later work on the stream.
    pub unsafe fn launch(&self, kernel: &CStr, blocks: usize, job: &Job) -> Result<()> {
        // SAFETY: the caller vouches for the job.
        Ok(unsafe { self.launcher.launch(kernel, blocks, THREADS, job) }?)
    }
}

/// Blocks for a matrix, with a strip of one tile each.
pub fn strips(rows: usize, width: usize) -> usize {
    rows.div_ceil(TILE_ROWS) * width.div_ceil(STRIP)
}

/// Contiguous, and starting where four values can be loaded at once.
pub fn in_quads(tensor: &Tensor) -> Result<Tensor> {
    let tensor = tensor.f_detach()?.f_contiguous()?;
    let aligned = tensor.data_ptr().addr().is_multiple_of(4 * size_of::<f32>());
    Ok(if aligned { tensor } else { tensor.f_mul_scalar(1.0)? })
}
