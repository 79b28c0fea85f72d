use crate::Result;
use tch::Tensor;

pub(crate) const MOMENTUM: f64 = 0.1;
pub(crate) const EPSILON: f64 = graph::NORM_EPSILON;

/// Where batch norm takes its statistics from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The batch's own, which also update the running ones.
    Train,
    /// The running ones, so that a result does not depend on the rest of its batch.
    Eval,
}

#[derive(Debug)]
pub struct BatchNorm {
    pub scale: Tensor,
    pub shift: Tensor,
    pub running_mean: Tensor,
    pub running_var: Tensor,
}

impl BatchNorm {
    /// Of a node's four tensors, whose memory it shares.
    pub fn of(tensors: &[Tensor]) -> Self {
        let [scale, shift, running_mean, running_var] =
            [0, 1, 2, 3].map(|at| tensors[at].shallow_clone());
        Self { scale, shift, running_mean, running_var }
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
