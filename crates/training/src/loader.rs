//! From a data set's entries to batches of inputs.

use crate::{Error, Observer, Progress, Result, RunConfig};
use clips::{PreparedClip, Recipe};
use datasets::{Cache, Entry};
use ndarray::Array3;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Prepares clips on all threads, through the cache. The error is that of the first bad clip.
pub fn prepare(
    entries: &[Entry],
    recipe: &Recipe,
    cache: &Cache,
    observer: Observer,
) -> Result<Vec<PreparedClip>> {
    let (done, first_bad) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let prepare_one = |(index, entry): (usize, &Entry)| {
        if index > first_bad.load(Ordering::Relaxed) {
            return None;
        }
        let clip = cache.prepare(&entry.source, recipe);
        if clip.is_err() {
            first_bad.fetch_min(index, Ordering::Relaxed);
        }
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        observer(Progress::Prepared { done, total: entries.len() });
        Some(clip)
    };
    let clips: Vec<_> = entries.par_iter().enumerate().filter_map(prepare_one).collect();
    Ok(clips.into_iter().collect::<datasets::Result<_>>()?)
}

/// Each entry's place among `classes`.
pub fn labels(entries: &[Entry], classes: &[String]) -> Result<Vec<i64>> {
    let places: HashMap<_, _> = classes.iter().zip(0..).collect();
    let unknown = |entry: &Entry| Error::UnknownLabel {
        clip: entry.source.path().into(),
        label: entry.label.clone(),
        classes: classes.into(),
    };
    entries
        .iter()
        .map(|entry| places.get(&entry.label).copied().ok_or_else(|| unknown(entry)))
        .collect()
}

/// An epoch's random draws. They depend only on the seed, the epoch and the clip, so there is no
/// random state to save, and threads cannot change them.
pub struct Draws<'a> {
    pub config: &'a RunConfig,
    pub epoch: usize,
}

impl Draws<'_> {
    pub fn order(&self, clips: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..clips).collect();
        order.shuffle(&mut self.stream(u32::MAX));
        order
    }

    pub fn inputs(&self, clips: &[PreparedClip], batch: &[usize]) -> Vec<Array3<f32>> {
        let RunConfig { input, augmentation, .. } = self.config;
        let draw = |&clip: &usize| {
            input.training_input(&clips[clip], augmentation, &mut self.stream(clip as u32))
        };
        batch.par_iter().map(draw).collect()
    }

    fn stream(&self, number: u32) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.config.training.seed);
        rng.set_stream((self.epoch as u64) << 32 | u64::from(number));
        rng
    }
}
