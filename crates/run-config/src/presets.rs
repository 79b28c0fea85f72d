use crate::radar::OF_RADAR;
use crate::{Precision, Result, RunConfig, TrainingConfig};
use clips::{Augmentation, Form};
use datasets::Dataset;
use models::{ModelConfig, NetworkConfig};
use std::mem::discriminant;

impl RunConfig {
    /// A [named model](ModelConfig::preset) with the recipe that trains it.
    pub fn preset(name: &str) -> Result<Self> {
        let ModelConfig { input, network } = ModelConfig::preset(name)?;
        let training = match name {
            "bodymap" => TrainingConfig {
                epochs: 120,
                fill: 256,
                batch: 32,
                learning_rate: 5e-3,
                dropout: 0.3,
                ..ONE_CYCLE
            },
            "pointmap-lite" => TrainingConfig { epochs: 160, dropout: 0.3, ..ONE_CYCLE },
            "pointmapnet" => TrainingConfig {
                epochs: 80,
                batch: 8,
                learning_rate: 1.5e-3,
                weight_decay: 0.2,
                ..ONE_CYCLE
            },
            "pointmapnet-small" | "3dv-small" => TrainingConfig { epochs: 120, ..ONE_CYCLE },
            "sfcnet-small" => TrainingConfig { epochs: 250, ..ONE_CYCLE },
            "sfcnet" | "3dv" => {
                TrainingConfig { batch: 8, learning_rate: 2e-3, weight_decay: 0.1, ..ONE_CYCLE }
            }
            _ => ONE_CYCLE,
        };
        let augmentation = match name {
            "bodymap" => OF_BODIES,
            "pointmap-lite" => {
                Augmentation { pace: 0.3, reach: 0.04, strays: 0.001, ..AUGMENTATION }
            }
            "pointmapnet" => Augmentation { scale: 0.2, shift: 0.05, ..AUGMENTATION },
            "sfcnet" | "sfcnet-small" | "3dv" | "3dv-small" => {
                Augmentation { yaw: 0.15, pitch: 0.08, roll: 0.05, ..OF_VOXELS }
            }
            _ => AUGMENTATION,
        };
        Ok(Self { input, network, training, augmentation })
    }

    /// That of the built-in `everyday`. It has no points' branch, since no drawn surface is a real one.
    pub fn everyday() -> Result<Self> {
        let mut config = Self::preset(models::RECOMMENDED)?;
        (config.input.frames, config.input.points, config.input.draws) =
            (24, clips::joints::skeleton::JOINTS, 2);
        if let (Form::Body(form), NetworkConfig::BodyMap(network)) =
            (&mut config.input.form, &mut config.network)
        {
            (form.stored_points, network.blocks) = (clips::joints::network::POINTS, 4);
        }
        config.training = TrainingConfig { epochs: 30, batch: 64, dropout: 0.2, ..config.training };
        config.augmentation = Augmentation {
            hide: 0.0,
            mirror: 0.0,
            blend: 0.2,
            pace: 0.2,
            jitter: 0.005,
            ..config.augmentation
        };
        Ok(config)
    }

    /// The preset that suits a data set, of which it reads a few clips.
    pub fn recommended_for(dataset: &Dataset) -> Result<&'static str> {
        let storage = Self::preset_for(models::RECOMMENDED, Some(dataset))?.input.storage();
        Ok(if dataset.shows_bodies(storage) { models::RECOMMENDED } else { models::FOR_ANY_CLOUDS })
    }

    /// A [preset](Self::preset) for a data set, of which it reads a few clips.
    ///
    /// It takes the channels that the clips' sensor offers, and `pointmap-lite` is suited to a
    /// radar's few points. On NTU RGB+D, `sfcnet` and `3dv` are [as published](
    /// ModelConfig::published), with the SFCNet paper's schedule, which needs that many clips.
    pub fn preset_for(name: &str, dataset: Option<&Dataset>) -> Result<Self> {
        let mut config = Self::preset(name)?;
        let Some(dataset) = dataset else { return Ok(config) };
        if let Some(sensor) = dataset.sensor()? {
            config.input.sensing = sensor.sensing;
            if name == models::FOR_ANY_CLOUDS && sensor.is_sparse() {
                config.suit_to_radar(&sensor, dataset.entries().len());
            }
            return Ok(config);
        }
        let published = ModelConfig::published(name).filter(|_| dataset.is_ntu());
        let Some(ModelConfig { input, network }) = published else { return Ok(config) };
        let training = TrainingConfig {
            learning_rate: 1e-3,
            halve_every: 10,
            weight_decay: 0.0,
            label_smoothing: 0.0,
            ..ONE_CYCLE
        };
        Ok(Self { input, network, training, augmentation: OF_VOXELS })
    }

    /// A trained model's sizes, with the recipe of the preset that has its network, or else of the
    /// first with its architecture.
    pub fn for_model(model: &ModelConfig) -> Result<Self> {
        let likeness = |name: &&str| {
            let network = ModelConfig::preset(name).ok()?.network;
            Some((network == model.network, discriminant(&network) == discriminant(&model.network)))
        };
        let fits =
            |name: &&str| (*name == models::RECOMMENDED) == model.input.storage().has_joints();
        let names = ModelConfig::preset_names().into_iter().filter(fits).rev();
        let name = names.max_by_key(likeness).unwrap_or(models::FOR_ANY_CLOUDS);
        let mut config = Self {
            input: model.input.clone(),
            network: model.network.clone(),
            ..Self::preset(name)?
        };
        if matches!(&config.input.form, Form::Frames(form) if form.density) {
            config.augmentation = OF_RADAR;
        }
        Ok(config)
    }
}

const ONE_CYCLE: TrainingConfig = TrainingConfig {
    epochs: 60,
    fill: 0,
    batch: 16,
    accumulate: 1,
    learning_rate: 3e-3,
    warmup: 0.1,
    halve_every: 0,
    weight_decay: 0.05,
    label_smoothing: 0.1,
    dropout: 0.0,
    balance: true,
    precision: Precision::F32,
    seed: 0,
};

pub const AUGMENTATION: Augmentation = Augmentation {
    trim: 0.12,
    time_warp: 0.25,
    pace: 0.0,
    yaw: 0.3,
    pitch: 0.15,
    roll: 0.1,
    scale: 0.15,
    shift: 0.03,
    reach: 0.0,
    jitter: 0.0,
    strays: 0.0,
    dropout: 0.0,
    gain: 0.0,
    mute: 0.0,
    limbs: 0.0,
    vigour: 0.0,
    tempo: 0.0,
    pause: 0.0,
    hide: 0.0,
    mirror: 0.0,
    blend: 0.0,
};

const OF_BODIES: Augmentation = Augmentation {
    trim: 0.1,
    pace: 0.3,
    yaw: 0.25,
    pitch: 0.1,
    roll: 0.08,
    reach: 0.04,
    strays: 0.001,
    limbs: 0.09,
    vigour: 0.3,
    tempo: 0.3,
    pause: 0.3,
    hide: 0.15,
    mirror: 0.2,
    blend: 0.4,
    ..AUGMENTATION
};

/// With the SFCNet paper's jitter and dropout.
const OF_VOXELS: Augmentation = Augmentation { jitter: 0.007, dropout: 0.5, ..AUGMENTATION };
