use crate::Result;
use mixer::Linear;
use pointnet2::{BatchNorm, Dense, Mode};
use tch::Tensor;
use tch::nn::Path;

/// The classifier: a hidden layer, or with a width of 0 only a batch norm; then the class scores.
#[derive(Debug)]
pub struct Head {
    hidden: Hidden,
    output: Linear,
}

#[derive(Debug)]
enum Hidden {
    Dense(Dense),
    Norm(BatchNorm),
}

impl Head {
    pub fn new(path: &Path, inputs: usize, width: usize, classes: usize) -> Result<Self> {
        let (hidden, width) = match width {
            0 => (Hidden::Norm(BatchNorm::new(&(path / "norm"), inputs)?), inputs),
            _ => (Hidden::Dense(Dense::new(&(path / "hidden"), inputs, width)?), width),
        };
        Ok(Self { hidden, output: Linear::new(&(path / "output"), width, classes)? })
    }

    /// # Shapes
    /// `features` is `[batch, inputs]`; the result is `[batch, classes]`.
    pub fn forward(
        &self,
        features: &Tensor,
        mode: Mode,
        dropout: impl FnOnce(Tensor) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let hidden = match &self.hidden {
            Hidden::Dense(dense) => dense.forward(features, mode)?,
            Hidden::Norm(norm) => norm.forward(features, mode)?,
        };
        Ok(self.output.forward(&dropout(hidden)?)?)
    }
}
