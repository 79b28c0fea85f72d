//! From stored clips to batches of inputs.

use crate::{Result, RunConfig, schedule};
use datasets::Stored;
use ndarray::Array3;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::mpsc::sync_channel;
use std::thread::Scope;

/// Batches that are ready and waiting.
const AHEAD: usize = 2;

/// The clips that go through the network together.
pub struct Shard {
    pub inputs: Vec<Array3<f32>>,
    pub labels: Vec<i64>,
    /// The clips in all shards of its batch.
    pub batch: usize,
    /// For dropout.
    pub seed: u64,
}

/// Every draw depends only on the seed, the epoch and the clip. So there is no random state to
/// save, and neither threads nor the number of processes can change one.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub config: &'a RunConfig,
    pub clips: &'a [Stored],
    pub labels: &'a [i64],
    /// This process's number, and how many there are.
    pub rank: [usize; 2],
}

impl<'a> Loader<'a> {
    pub fn shards_a_batch(&self) -> usize {
        self.rank[1] * self.config.training.accumulate
    }

    pub fn batches(&self) -> Vec<Range<usize>> {
        schedule::batches(self.clips.len(), self.config.training.batch, self.shards_a_batch())
    }

    /// This process's shards of each batch of an epoch, from batch `first`. They are read and
    /// drawn on other threads, while the caller works on those before.
    pub fn epoch(
        self,
        epoch: usize,
        first: usize,
        scope: &'a Scope<'a, '_>,
    ) -> impl Iterator<Item = Result<Vec<Shard>>> {
        let (sender, receiver) = sync_channel(AHEAD);
        scope.spawn(move || {
            let mut order: Vec<_> = (0..self.clips.len()).collect();
            order.shuffle(&mut self.stream(epoch, u32::MAX));
            let mut batches = self.batches().into_iter().skip(first);
            // Sending fails once the caller has stopped.
            let _ = batches.try_for_each(|batch| sender.send(self.shards(epoch, &order[batch])));
        });
        receiver.into_iter()
    }

    pub fn shards(&self, epoch: usize, batch: &[usize]) -> Result<Vec<Shard>> {
        let RunConfig { input, augmentation, training, .. } = self.config;
        let draw = |&clip: &usize| -> Result<_> {
            let rng = self.stream(epoch, clip as u32);
            Ok(input.training_input(&*self.clips[clip].load()?, augmentation, rng)?)
        };
        let shard = |part: Range<usize>| {
            let clips = &batch[part];
            Ok(Shard {
                inputs: clips.par_iter().map(draw).collect::<Result<_>>()?,
                labels: clips.iter().map(|&clip| self.labels[clip]).collect(),
                batch: batch.len(),
                seed: self.stream(epoch, 1 << 31 | clips[0] as u32).random(),
            })
        };
        let parts = schedule::even_parts(batch.len(), self.shards_a_batch());
        parts
            .skip(self.rank[0] * training.accumulate)
            .take(training.accumulate)
            .map(shard)
            .collect()
    }

    fn stream(&self, epoch: usize, number: u32) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.config.training.seed);
        rng.set_stream((epoch as u64) << 32 | u64::from(number));
        rng
    }
}
