use crate::{Error, Result};
use mixer::Linear;
use pointnet2::{Dense, Mode};
use tch::Tensor;
use tch::nn::Path;

/// The classifier: one hidden layer with batch norm, then a score for each class.
#[derive(Debug)]
pub struct Head {
    hidden: Dense,
    output: Linear,
}

impl Head {
    pub fn validate(width: usize) -> Result<()> {
        let (key, most) = ("head_width", 16_384);
        if (1..=most).contains(&width) {
            Ok(())
        } else {
            Err(Error::Setting { key, most, value: width })
        }
    }

    pub fn new(path: &Path, inputs: usize, width: usize, classes: usize) -> Result<Self> {
        Ok(Self {
            hidden: Dense::new(&(path / "hidden"), inputs, width)?,
            output: Linear::new(&(path / "output"), width, classes)?,
        })
    }

    /// # Shapes
    /// `features` is `[batch, inputs]`; the result is `[batch, classes]`.
    pub fn forward(&self, features: &Tensor, mode: Mode) -> Result<Tensor> {
        Ok(self.output.forward(&self.hidden.forward(features, mode)?)?)
    }
}
