//! The processes that train one model together.

use crate::Result;
use std::fmt::Debug;
use tch::{Device, Tensor};

/// Processes that make the same calls in the same order. The first one writes the run's files.
pub trait Team: Debug {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn size(&self) -> usize;

    /// Replaces each value by its sum over all processes. It returns once all have called it.
    fn sum(&self, values: &mut [f32]);
}

/// One process.
#[derive(Clone, Copy, Debug)]
pub struct Alone;

impl Team for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn sum(&self, _values: &mut [f32]) {}
}

impl dyn Team + '_ {
    pub(crate) fn leads(&self) -> bool {
        self.rank() == 0
    }

    pub(crate) fn owns(&self, index: usize) -> bool {
        index % self.size() == self.rank()
    }

    pub(crate) fn wait(&self) {
        self.sum(&mut [0.0]);
    }

    /// Whether each of `flags` is set in any process.
    pub(crate) fn any<const N: usize>(&self, flags: [bool; N]) -> [bool; N] {
        let mut votes = flags.map(f32::from);
        self.sum(&mut votes);
        votes.map(|votes| votes > 0.0)
    }

    /// Replaces an `f32` tensor by `factor` times its sum, through the host's memory.
    pub(crate) fn sum_tensor(&self, tensor: &Tensor, factor: f64) -> Result<()> {
        if self.size() > 1 {
            let mut values = Vec::<f32>::try_from(tensor.f_to_device(Device::Cpu)?.f_reshape(-1)?)?;
            self.sum(&mut values);
            let sum = Tensor::f_from_slice(&values)?.f_mul_scalar_(factor)?;
            tensor.f_detach()?.f_copy_(&sum.f_view(&tensor.size()[..])?)?;
        }
        Ok(())
    }
}
