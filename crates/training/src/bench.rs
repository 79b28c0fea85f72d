//! Times a model on synthetic-body input that is already in memory.

use crate::learner::Learner;
use crate::loader::{labels, prepare};
use crate::{Result, RunConfig};
use datasets::{Cache, Entry, Synthetic};
use models::{Device, Mode};
use ndarray::Array3;
use std::time::{Duration, Instant};
use tch::Kind;

/// Median times, with the sampling and grouping of centroids included.
#[derive(Clone, Copy, Debug)]
pub struct Timings {
    /// One clip's scores, at batch 1.
    pub infer_per_clip: Duration,
    /// A full optimiser step at the config's batch, divided by the batch.
    pub train_per_clip: Duration,
    /// The model's trainable numbers.
    pub parameters: usize,
}

/// Times inference and training for about two seconds each, and at least five rounds.
pub fn bench(config: &RunConfig, device: Device) -> Result<Timings> {
    config.validate()?;
    let dataset = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?;
    let (entries, batch) = (dataset.entries(), config.training.batch);
    let clips = prepare(entries, &config.input, &Cache::none(), &|_| {})?;
    let inputs: Vec<Array3<f32>> =
        clips.iter().cycle().take(batch).map(|clip| config.input.input(clip)).collect();
    let classes = Entry::labels(entries);
    let labels: Vec<_> = labels(entries, &classes)?.into_iter().cycle().take(batch).collect();

    let mut learner = Learner::new(config, classes, device)?;
    // Reading a result back waits for a GPU to finish.
    let infer_per_clip = median(|round| {
        let input = &inputs[round % batch..][..1];
        let scores = tch::no_grad(|| learner.model.forward(input, Mode::Eval))?;
        Ok(scores.f_sum(Kind::Float)?.f_double_value(&[])?)
    })?;
    let step =
        median(|round| Ok(learner.step(&inputs, &labels, round, 1e-4)?.f_double_value(&[0])?))?;
    let parameters = learner.model.parameters().values().map(|tensor| tensor.numel()).sum();
    Ok(Timings { infer_per_clip, train_per_clip: step / batch as u32, parameters })
}

fn median(mut round: impl FnMut(usize) -> Result<f64>) -> Result<Duration> {
    round(0)?;
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.len() < 5 || start.elapsed() < Duration::from_secs(2) {
        let before = Instant::now();
        round(times.len() + 1)?;
        times.push(before.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
