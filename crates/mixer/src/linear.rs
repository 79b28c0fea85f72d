use crate::Result;
use tch::Tensor;
use tch::nn::{Init, Path};

/// A linear layer that starts as PyTorch's does. tch's own starts 2.45 times wider.
#[derive(Debug)]
pub struct Linear {
    weight: Tensor,
    bias: Tensor,
}

impl Linear {
    /// Creates the variables `weight` and `bias` under `path`.
    pub fn new(path: &Path, inputs: usize, outputs: usize) -> Result<Self> {
        let bound = (inputs as f64).sqrt().recip();
        let uniform = Init::Uniform { lo: -bound, up: bound };
        Ok(Self {
            weight: path.f_var("weight", &[outputs as i64, inputs as i64], uniform)?,
            bias: path.f_var("bias", &[outputs as i64], uniform)?,
        })
    }

    /// # Shapes
    /// `input` is `[..., inputs]`; the result is `[..., outputs]`.
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        Ok(input.f_linear(&self.weight, Some(&self.bias))?)
    }
}
