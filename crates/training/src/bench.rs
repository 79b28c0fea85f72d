//! Times a model on synthetic-body input that is already in memory.

use crate::gpu::peak_bytes;
use crate::learner::Learner;
use crate::loader::Loader;
use crate::{Alone, Result, RunConfig};
use datasets::Entry;
use evaluation::{labels, median_time, synthetic_clips, time_labelling};
use models::Model;
use std::time::Duration;
use tch::Device;

/// Median times, with the sampling and grouping of centroids included.
#[derive(Clone, Copy, Debug)]
pub struct Timings {
    /// One clip's prediction, with all of its draws.
    pub infer_per_clip: Duration,
    /// A full optimiser step at the config's batch, divided by the batch.
    pub train_per_clip: Duration,
    /// Drawing a training input from a prepared clip, on all threads.
    pub draw_per_clip: Duration,
    /// The model's trainable numbers.
    pub parameters: usize,
    /// On a GPU, the most memory that libtorch has held there.
    pub device_bytes: Option<u64>,
}

/// Times inference and training for up to two seconds each, and at least five rounds.
pub fn bench(config: &RunConfig, device: Device) -> Result<Timings> {
    config.validate()?;
    let (dataset, clips) = synthetic_clips(&config.input)?;
    let (classes, batch) = (Entry::labels(dataset.entries()), config.training.batch);
    let labels = labels(dataset.entries(), &classes)?;
    let model = Model::new(config.model(), classes, 0, crate::learner::backend(device, None))?;
    let seconds = if device.is_cuda() { 0.4 } else { 2.0 };
    let infer_per_clip = time_labelling(&model, &clips, seconds)?;

    let mut learner = Learner::new(&model, &config.training, device, Default::default())?;
    let loader = Loader::new(config, model.graph(), device, &clips, &labels, [0, 1]);
    let chosen: Vec<_> = (0..clips.len()).map(|clip| (clip, 0)).cycle().take(batch).collect();
    let shards = loader.shards(0, &chosen)?;
    // Reading the tally back waits for a GPU to finish.
    let step = median_time(seconds, |round| {
        learner.step(&shards, round, 1e-4, &Alone)?;
        learner.take_tally()
    })?;
    let [train_per_clip, draw_per_clip] =
        [step, median_time(0.2, |round| loader.shards(round, &chosen))?]
            .map(|time| time / batch as u32);
    let parameters = model.parameter_count();
    Ok(Timings {
        infer_per_clip,
        train_per_clip,
        draw_per_clip,
        parameters,
        device_bytes: peak_bytes(device)?,
    })
}
