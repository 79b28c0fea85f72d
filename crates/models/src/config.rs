use crate::size::Size;
use crate::{Error, NetworkConfig, Result, stage};
use clips::Recipe;
use ndarray::Array3;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, Tensor};

/// All that is needed to build a model, but for its classes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    /// How a clip becomes the network's input.
    pub input: Recipe,
    /// The network's kind and sizes.
    pub network: NetworkConfig,
}

impl ModelConfig {
    /// Refuses sizes that are zero, absurd or at odds with each other.
    pub fn validate(&self) -> Result<()> {
        self.input.validate()?;
        self.network.validate(&self.input)?;
        Size::of(self, 0).check(self.input.draws)
    }

    /// How many clips to [label at once](crate::Model::predict_all) on a device.
    pub fn clips_at_once(&self, device: Device) -> usize {
        // A CPU gains only what a call costs, and loses once a tensor has left its cache.
        let values = if device.is_cuda() { 1 << 23 } else { 1 << 20 };
        (Size::of(self, 0).inputs_within(values).min(64) / self.input.draws).max(1)
    }

    /// Inputs of its recipe as one tensor, [staged](stage) for a device.
    pub fn batch(&self, inputs: &[Array3<f32>], device: Device) -> Result<Tensor> {
        let shape = self.input.shape();
        let mut values = Vec::with_capacity(inputs.iter().map(Array3::len).sum());
        for input in inputs {
            if input.shape() != shape {
                let found = input.shape().iter().map(|&size| size as i64).collect();
                return Err(Error::Shape { expected: format!("{shape:?}"), found });
            }
            values.extend_from_slice(input.as_standard_layout().as_slice().unwrap_or_default());
        }
        if !values.iter().fold(true, |all, value| all & value.is_finite()) {
            return Err(Error::NotFinite);
        }
        let batch = [inputs.len(), shape[0], shape[1], shape[2]].map(|size| size as i64);
        stage(copied(&values)?.f_view(batch)?, device)
    }
}

/// tch's `from_slice` first clears its tensor in parallel. On a loader's thread that starts a second
/// OpenMP team, and with more threads than cores OpenMP sleeps between all of the network's steps.
#[allow(unsafe_code, reason = "writes a new tensor's memory")]
fn copied(values: &[f32]) -> Result<Tensor> {
    let tensor = Tensor::f_empty([values.len() as i64], (Kind::Float, Device::Cpu))?;
    if !values.is_empty() {
        // SAFETY: the tensor is new and contiguous, with room for exactly these values.
        unsafe { tensor.data_ptr().cast::<f32>().copy_from(values.as_ptr(), values.len()) };
    }
    Ok(tensor)
}
