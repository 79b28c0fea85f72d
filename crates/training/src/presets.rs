use crate::{Result, RunConfig, TrainingConfig};
use clips::Augmentation;
use models::ModelConfig;

impl RunConfig {
    /// A [named model](ModelConfig::preset) with the recipe that trains it.
    pub fn preset(name: &str) -> Result<Self> {
        let ModelConfig { input, network } = ModelConfig::preset(name)?;
        let training = TrainingConfig {
            epochs: 60,
            batch: 16,
            learning_rate: 3e-3,
            warmup: 0.1,
            weight_decay: 0.05,
            label_smoothing: 0.1,
            seed: 0,
        };
        let augmentation = Augmentation {
            trim: 0.12,
            time_warp: 0.25,
            yaw: 0.3,
            pitch: 0.15,
            roll: 0.1,
            scale: 0.15,
            shift: 0.03,
            jitter: 0.0,
        };
        Ok(Self { input, network, training, augmentation })
    }
}
