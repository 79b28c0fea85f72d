use crate::Result;
use tch::Tensor;
use tch::nn::{Init, Path};

pub(crate) const MOMENTUM: f64 = 0.1;
pub(crate) const EPSILON: f64 = 1e-5;

/// Where batch norm takes its statistics from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The batch's own, which also update the running ones.
    Train,
    /// The running ones, so that a result does not depend on the rest of its batch.
    Eval,
}

/// Linear, batch norm, ReLU, named and initialised as in PyTorch.
///
/// The linear layer has no bias, since the norm would subtract it again.
#[derive(Debug)]
pub struct Dense {
    pub(crate) weight: Tensor,
    pub(crate) scale: Tensor,
    pub(crate) shift: Tensor,
    pub(crate) running_mean: Tensor,
    pub(crate) running_var: Tensor,
}

impl Dense {
    /// Creates the variables `linear.weight` and `norm.*` under `path`.
    pub fn new(path: &Path, inputs: usize, outputs: usize) -> Result<Self> {
        let bound = (inputs as f64).sqrt().recip();
        let (inputs, outputs, norm) = (inputs as i64, outputs as i64, path / "norm");
        let uniform = Init::Uniform { lo: -bound, up: bound };
        let mut weight = (path / "linear").f_var("weight", &[outputs, inputs], uniform)?;
        // Stored transposed, which is how the fused operation reads it on every call.
        let by_columns = weight.f_detach()?.f_t_()?.f_contiguous()?.f_t_()?;
        weight.f_set_data(&by_columns)?;
        Ok(Self {
            weight,
            scale: norm.f_ones("weight", &[outputs])?,
            shift: norm.f_zeros("bias", &[outputs])?,
            running_mean: norm.f_zeros_no_train("running_mean", &[outputs])?,
            running_var: norm.f_ones_no_train("running_var", &[outputs])?,
        })
    }

    /// # Shapes
    /// `rows` is `[rows, inputs]`; the result is `[rows, outputs]`.
    pub fn forward(&self, rows: &Tensor, mode: Mode) -> Result<Tensor> {
        let mut normalised = rows.f_linear::<Tensor>(&self.weight, None)?.f_batch_norm(
            Some(&self.scale),
            Some(&self.shift),
            Some(&self.running_mean),
            Some(&self.running_var),
            mode == Mode::Train,
            MOMENTUM,
            EPSILON,
            true,
        )?;
        Ok(normalised.f_relu_()?)
    }
}
