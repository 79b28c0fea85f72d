use crate::adamw::AdamW;
use crate::{Result, RunConfig};
use models::archive::Tensors;
use models::{Mode, Model};
use ndarray::Array3;
use tch::{Device, Kind, Reduction, Tensor};

/// A model with its optimiser.
pub struct Learner {
    pub model: Model,
    optimiser: AdamW,
    label_smoothing: f64,
}

impl Learner {
    pub fn new(config: &RunConfig, classes: Vec<String>, device: Device) -> Result<Self> {
        let model = Model::new(config.model(), classes, config.training.seed, device)?;
        let optimiser = AdamW::new(model.parameters(), config.training.weight_decay)?;
        Ok(Self { model, optimiser, label_smoothing: config.training.label_smoothing })
    }

    /// All that changes in training.
    pub fn tensors(&self) -> Tensors {
        self.model.tensors().into_iter().chain(self.optimiser.tensors()).collect()
    }

    pub fn is_finite(&self) -> Result<bool> {
        let sums = self.tensors().into_values().map(|tensor| tensor.f_detach()?.f_sum(Kind::Float));
        let sums = Tensor::f_stack(&sums.collect::<std::result::Result<Vec<_>, _>>()?, 0)?;
        Ok(sums.f_sum(Kind::Double)?.f_double_value(&[])?.is_finite())
    }

    /// Learns from one batch. Returns its summed loss and its count of right answers, on the device.
    pub fn step(
        &mut self,
        inputs: &[Array3<f32>],
        labels: &[i64],
        step: usize,
        rate: f64,
    ) -> Result<Tensor> {
        let scores = self.model.forward(inputs, Mode::Train)?;
        let labels = Tensor::f_from_slice(labels)?.f_to_device(scores.device())?;
        let loss = scores.f_cross_entropy_loss::<Tensor>(
            &labels,
            None,
            Reduction::Mean,
            -100,
            self.label_smoothing,
        )?;
        self.optimiser.step(&loss, step, rate)?;
        let right = scores.f_argmax(1, false)?.f_eq_tensor(&labels)?.f_sum(Kind::Float)?;
        Ok(Tensor::f_stack(&[loss.f_detach()?.f_mul_scalar(inputs.len() as f64)?, right], 0)?)
    }
}
