use crate::batch_norm::BatchNorm;
use crate::{Mode, Result};
use tch::Tensor;

/// One layer of a pooled MLP: linear with no bias, batch norm, ReLU.
#[derive(Debug)]
pub struct Dense {
    pub weight: Tensor,
    pub norm: BatchNorm,
}

impl Dense {
    /// # Shapes
    /// `rows` is `[rows, inputs]`; the result is `[rows, outputs]`.
    pub fn forward(&self, rows: &Tensor, mode: Mode) -> Result<Tensor> {
        Ok(self.norm.forward(&rows.f_linear::<Tensor>(&self.weight, None)?, mode)?.f_relu_()?)
    }
}
