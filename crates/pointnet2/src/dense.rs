use crate::{BatchNorm, Mode, Result};
use tch::Tensor;
use tch::nn::{Init, Path};

/// Linear, batch norm, ReLU, named and initialised as in PyTorch.
///
/// The linear layer has no bias, since the norm would subtract it again.
#[derive(Debug)]
pub struct Dense {
    pub(crate) weight: Tensor,
    pub(crate) norm: BatchNorm,
}

impl Dense {
    /// Creates the variables `linear.weight` and `norm.*` under `path`.
    pub fn new(path: &Path, inputs: usize, outputs: usize) -> Result<Self> {
        let bound = (inputs as f64).sqrt().recip();
        let (shape, uniform) =
            ([outputs as i64, inputs as i64], Init::Uniform { lo: -bound, up: bound });
        let mut weight = (path / "linear").f_var("weight", &shape, uniform)?;
        // Stored transposed, which is how the fused operation reads it on every call.
        let by_columns = weight.f_detach()?.f_t_()?.f_contiguous()?.f_t_()?;
        weight.f_set_data(&by_columns)?;
        Ok(Self { weight, norm: BatchNorm::new(&(path / "norm"), outputs)? })
    }

    /// # Shapes
    /// `rows` is `[rows, inputs]`; the result is `[rows, outputs]`.
    pub fn forward(&self, rows: &Tensor, mode: Mode) -> Result<Tensor> {
        Ok(self.norm.forward(&rows.f_linear::<Tensor>(&self.weight, None)?, mode)?.f_relu_()?)
    }
}
