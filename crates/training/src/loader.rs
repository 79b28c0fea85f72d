//! From stored clips to batches of inputs.

use crate::{Result, RunConfig, balance, mixing, schedule};
use clips::Form;
use datasets::Stored;
use graph_torch::{stage, tensor_of};
use models::graph::{Graph, Operation};
use models::outputs;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::ops::Range;
use tch::{Device, Tensor};

/// A clip, and how often it has already been drawn in its epoch.
pub type Draw = (usize, usize);

/// The clips that go through the network together, staged for its device.
pub struct Shard {
    pub inputs: Tensor,
    /// `[clips, classes]`: the probabilities to learn.
    pub targets: Tensor,
    /// What each clip's loss counts for in that of its whole batch.
    pub share: Tensor,
    /// A factor for each number of each of the graph's dropout nodes.
    pub dropout: Vec<Tensor>,
}

/// Every draw depends only on the seed, the epoch and the clip. So there is no random state to
/// save, and neither threads nor the number of processes can change one.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub config: &'a RunConfig,
    pub clips: &'a [Stored],
    pub labels: &'a [i64],
    /// The class of each class's mirror image. One that is not listed keeps its own.
    pub twins: &'a [usize],
    /// This process's number, and how many there are.
    rank: [usize; 2],
    graph: &'a Graph,
    device: Device,
}

impl<'a> Loader<'a> {
    pub fn new(
        config: &'a RunConfig,
        graph: &'a Graph,
        device: Device,
        clips: &'a [Stored],
        labels: &'a [i64],
        rank: [usize; 2],
    ) -> Self {
        Self { config, clips, labels, twins: &[], rank, graph, device }
    }

    pub fn shards_a_batch(&self) -> usize {
        self.rank[1] * self.config.training.accumulate
    }

    /// In an epoch.
    pub fn draws(&self) -> usize {
        self.clips.len() * (self.config.training.fill / self.clips.len()).max(1)
    }

    pub fn batches(&self) -> Vec<Range<usize>> {
        schedule::batches(self.draws(), self.config.training.batch, self.shards_a_batch())
    }

    /// An epoch's draws, in their order.
    pub fn order(&self, epoch: usize) -> Vec<Draw> {
        let rng = &mut self.stream(epoch, u32::MAX);
        let mut order = Vec::new();
        while order.len() < self.draws() {
            let balanced = self.config.training.balance.then(|| balance::draw(self.labels, rng));
            let pass = balanced
                .flatten()
                .unwrap_or_else(|| (0..self.clips.len()).map(|clip| (clip, 0)).collect());
            let earlier = order.len();
            order.extend(pass.into_iter().map(|(clip, repeat)| (clip, earlier + repeat)));
        }
        order.shuffle(rng);
        order
    }

    /// This process's shards of each batch of an epoch, from batch `first`.
    pub fn epoch(self, epoch: usize, first: usize) -> impl Iterator<Item = Result<Vec<Shard>>> {
        let order = self.order(epoch);
        self.batches().into_iter().skip(first).map(move |batch| self.shards(epoch, &order[batch]))
    }

    pub fn shards(&self, epoch: usize, batch: &[Draw]) -> Result<Vec<Shard>> {
        let RunConfig { input, augmentation, training, .. } = self.config;
        let draw = |&(clip, repeat): &Draw| -> Result<_> {
            let mut rng = self.stream(epoch, clip as u32);
            rng.set_word_pos((repeat as u128) << 40);
            Ok(input.training_input(&*self.clips[clip].load()?, augmentation, rng)?)
        };
        let shard = |part: Range<usize>| {
            let clips = &batch[part];
            let mut inputs: Vec<_> = clips.par_iter().map(draw).collect::<Result<_>>()?;
            let mut labels: Vec<_> =
                clips.iter().map(|&(clip, _)| self.labels[clip] as usize).collect();
            let mut shares = vec![0.0; clips.len()];
            if let Form::Body(_) = input.form {
                let rng = &mut self.stream(epoch, 1 << 30 | clips[0].0 as u32);
                rng.set_word_pos((clips[0].1 as u128) << 40);
                mixing::mirror(&mut inputs, &mut labels, self.twins, augmentation.mirror, rng)?;
                shares = mixing::blend(&mut inputs, augmentation.blend, rng)?;
            }
            let classes =
                self.graph.width(self.graph.output(outputs::LOGITS).map_err(models::Error::from)?);
            let targets = mixing::targets(&labels, &shares, classes);
            let shape = [&[inputs.len()], &input.shape()[..]].concat();
            Ok(Shard {
                inputs: stage(tensor_of(&models::batch(input, &inputs)?, &shape)?, self.device)?,
                targets: stage(tensor_of(&targets, &[clips.len(), classes])?, self.device)?,
                share: stage(Tensor::f_from_slice(&[1.0 / batch.len() as f32])?, self.device)?,
                dropout: self.dropout(epoch, clips)?,
            })
        };
        let parts = schedule::even_parts(batch.len(), self.shards_a_batch());
        parts
            .skip(self.rank[0] * training.accumulate)
            .take(training.accumulate)
            .map(shard)
            .collect()
    }

    /// Not from torch's generator, whose state cannot be saved.
    fn dropout(&self, epoch: usize, clips: &[Draw]) -> Result<Vec<Tensor>> {
        let seed =
            self.stream(epoch, 1 << 31 | clips[0].0 as u32).random::<u64>() ^ clips[0].1 as u64;
        let (mut rng, kept) = (ChaCha8Rng::seed_from_u64(seed), 1.0 - self.config.training.dropout);
        let mut factor = |_| if rng.random_bool(kept) { kept.recip() as f32 } else { 0.0 };
        let mut masks = Vec::new();
        let places = self.graph.nodes().iter().filter(|node| node.operation == Operation::Dropout);
        for node in places.filter(|_| kept < 1.0) {
            let mask: Vec<_> = (0..clips.len() * node.count()).map(&mut factor).collect();
            let shape = [&[clips.len()], node.shape()].concat();
            masks.push(stage(tensor_of(&mask, &shape)?, self.device)?);
        }
        Ok(masks)
    }

    fn stream(&self, epoch: usize, number: u32) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.config.training.seed);
        rng.set_stream((epoch as u64) << 32 | u64::from(number));
        rng
    }
}
