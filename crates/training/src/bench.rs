//! Times a model on synthetic-body input that is already in memory.

use crate::gpu::peak_bytes;
use crate::learner::Learner;
use crate::loader::Loader;
use crate::prepare::{labels, prepare};
use crate::{Alone, Result, RunConfig};
use datasets::{Cache, Entry, Synthetic};
use models::Device;
use std::time::{Duration, Instant};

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
    let dataset = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?;
    let (entries, batch) = (dataset.entries(), config.training.batch);
    let clips = prepare(entries, &config.input, &Cache::none(), &|_| {})?;
    let (classes, recipe) = (Entry::labels(entries), &config.input);
    let (labels, mut learner) =
        (labels(entries, &classes)?, Learner::new(config, classes, device)?);
    let loader = Loader::new(config, &learner.model, &clips, &labels, [0, 1]);
    let chosen: Vec<_> = (0..clips.len()).map(|clip| (clip, 0)).cycle().take(batch).collect();
    let shards = loader.shards(0, &chosen)?;
    let mut inputs = Vec::new();
    for clip in &clips {
        inputs.push(recipe.inputs(&*clip.load()?)?);
    }

    // Reading a result back waits for a GPU to finish.
    let seconds = if device.is_cuda() { 0.4 } else { 2.0 };
    let infer_per_clip = median(seconds, |round| {
        Ok(learner.model.predict_from(&inputs[round % inputs.len()])?.score)
    })?;
    let step = median(seconds, |round| {
        learner.step(&shards, round, 1e-4, &Alone)?;
        learner.take_tally()
    })?;
    let [train_per_clip, draw_per_clip] =
        [step, median(0.2, |round| loader.shards(round, &chosen))?].map(|time| time / batch as u32);
    let parameters = learner.model.parameters().values().map(|tensor| tensor.numel()).sum();
    Ok(Timings {
        infer_per_clip,
        train_per_clip,
        draw_per_clip,
        parameters,
        device_bytes: peak_bytes(device)?,
    })
}

fn median<T>(seconds: f64, mut round: impl FnMut(usize) -> Result<T>) -> Result<Duration> {
    round(0)?;
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.len() < 5 || start.elapsed() < Duration::from_secs_f64(seconds) {
        let before = Instant::now();
        round(times.len() + 1)?;
        times.push(before.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
