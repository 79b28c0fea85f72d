use crate::{Error, Result};
use clips::{Augmentation, Recipe};
use models::{ModelConfig, NetworkConfig};
use serde::{Deserialize, Serialize};

/// Everything that decides a run's result, but for its data. It is a run's `config.toml`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RunConfig {
    /// How a clip becomes the network's input.
    pub input: Recipe,
    /// The network's kind and sizes.
    pub network: NetworkConfig,
    /// The optimiser and its schedule.
    pub training: TrainingConfig,
    /// How training inputs are varied.
    pub augmentation: Augmentation,
}

/// AdamW and its schedule.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TrainingConfig {
    /// Passes over the training clips. The last one's weights are the result.
    pub epochs: usize,
    /// An epoch passes over a small data set as often as fits into this many clips.
    #[serde(default)]
    pub fill: usize,
    /// Clips a step, over all processes. An epoch's batches are evened out.
    pub batch: usize,
    /// Each process takes its share of a batch in this many passes, to save memory. Batch norm
    /// sees one pass at a time.
    pub accumulate: usize,
    /// The peak rate.
    pub learning_rate: f64,
    /// The share of the steps in which the rate climbs to its peak.
    pub warmup: f64,
    /// Unless 0, the rate starts at its peak and halves after this many epochs, again and again.
    /// With 0 it makes one cycle.
    pub halve_every: usize,
    /// Decoupled decay of the weight matrices, not of biases or norms.
    pub weight_decay: f64,
    /// The share of each target that is spread over all classes.
    pub label_smoothing: f64,
    /// The share of numbers dropped before the last linear layer, and at any other dropout node.
    pub dropout: f64,
    /// Whether uneven classes are evened out, by drawing rare ones more often.
    #[serde(default = "yes")]
    pub balance: bool,
    /// Of the matrix products in training.
    pub precision: Precision,
    /// Decides the first weights, the order of clips and every draw.
    pub seed: u64,
}

fn yes() -> bool {
    true
}

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// Full precision, which on a GPU with tensor cores multiplies in TF32.
    F32,
    /// Mixed precision, which is meant for GPUs.
    Bf16,
}

impl RunConfig {
    /// The part that travels in the model's file.
    pub fn model(&self) -> ModelConfig {
        ModelConfig { input: self.input.clone(), network: self.network.clone() }
    }

    /// Refuses values that are out of range or at odds with each other.
    pub fn validate(&self) -> Result<()> {
        self.model().validate()?;
        self.augmentation.validate()?;
        let training = &self.training;
        for (key, value, low, high) in [
            ("epochs", training.epochs as f64, 1.0, 1e6),
            ("fill", training.fill as f64, 0.0, 1e6),
            ("batch", training.batch as f64, 2.0, 4096.0),
            ("accumulate", training.accumulate as f64, 1.0, 2048.0),
            ("dropout", training.dropout, 0.0, 0.9),
            ("learning_rate", training.learning_rate, 1e-9, 1e3),
            ("warmup", training.warmup, 0.0, 0.9),
            ("weight_decay", training.weight_decay, 0.0, 100.0),
            ("label_smoothing", training.label_smoothing, 0.0, 0.9),
            ("seed", training.seed as f64, 0.0, u32::MAX.into()),
        ] {
            if !(low..=high).contains(&value) {
                let problem = format!("must be from {low} to {high}, but is {value}");
                return Err(Error::setting(format_args!("training.{key}"), problem));
            }
        }
        if training.batch < 2 * training.accumulate {
            return Err(Error::setting(
                "training.accumulate",
                "each pass needs two clips of the batch",
            ));
        }
        Ok(())
    }
}
