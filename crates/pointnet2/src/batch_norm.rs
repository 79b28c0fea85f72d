use crate::Result;
use tch::Tensor;
use tch::nn::Path;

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

/// Batch norm, named and initialised as in PyTorch. tch's own starts with random scales.
#[derive(Debug)]
pub struct BatchNorm {
    pub(crate) scale: Tensor,
    pub(crate) shift: Tensor,
    pub(crate) running_mean: Tensor,
    pub(crate) running_var: Tensor,
}

impl BatchNorm {
    /// Creates the variables `weight`, `bias`, `running_mean` and `running_var` under `path`.
    pub fn new(path: &Path, channels: usize) -> Result<Self> {
        let shape = [channels as i64];
        Ok(Self {
            scale: path.f_ones("weight", &shape)?,
            shift: path.f_zeros("bias", &shape)?,
            running_mean: path.f_zeros_no_train("running_mean", &shape)?,
            running_var: path.f_ones_no_train("running_var", &shape)?,
        })
    }

    /// # Shapes
    /// `rows` and the result are `[rows, channels]`.
    pub fn forward(&self, rows: &Tensor, mode: Mode) -> Result<Tensor> {
        let [scale, shift, mean, variance] =
            [&self.scale, &self.shift, &self.running_mean, &self.running_var].map(Some);
        let training = mode == Mode::Train;
        Ok(rows.f_batch_norm(scale, shift, mean, variance, training, MOMENTUM, EPSILON, true)?)
    }
}
