use crate::adamw::AdamW;
use crate::gpu::Replays;
use crate::loader::Shard;
use crate::{Precision, Result, RunConfig, Team, TrainingConfig};
use models::archive::Tensors;
use models::{Mode, Model, upload, with_bf16, with_tf32};
use tch::{Device, Kind, Reduction, Tensor};

/// A model with its optimiser.
pub struct Learner {
    /// First, so that it is dropped before the memory that it writes.
    replays: Replays,
    pub model: Model,
    optimiser: AdamW,
    /// The batch norms' running means and variances.
    statistics: Vec<Tensor>,
    /// The summed loss and the count of right answers. It stays on the device, since reading it
    /// makes the host wait. In `f64` it does not matter after which steps it is read.
    tally: Tensor,
    config: TrainingConfig,
}

impl Learner {
    pub fn new(config: &RunConfig, classes: Vec<String>, device: Device) -> Result<Self> {
        let model = Model::new(config.model(), classes, config.training.seed, device)?;
        let optimiser = AdamW::new(model.parameters(), config.training.weight_decay, device)?;
        let statistics =
            model.tensors().into_values().filter(|tensor| !tensor.requires_grad()).collect();
        let (tally, replays) = (Tensor::f_zeros([2], (Kind::Double, device))?, Replays::default());
        Ok(Self { replays, model, optimiser, statistics, tally, config: config.training.clone() })
    }

    /// All that changes in training.
    pub fn tensors(&self) -> Result<Tensors> {
        Ok(self.model.tensors().into_iter().chain(self.optimiser.tensors()?).collect())
    }

    pub fn is_finite(&self) -> Result<bool> {
        let mut sum = Tensor::f_cat(&self.statistics, 0)?.f_sum(Kind::Float)?;
        for flat in self.optimiser.flat() {
            sum = sum.f_add(&flat.f_sum(Kind::Float)?)?;
        }
        Ok(sum.f_double_value(&[])?.is_finite())
    }

    /// This process's summed loss and count of right answers since the last call.
    pub fn take_tally(&mut self) -> Result<Vec<f64>> {
        let tally = Vec::try_from(&self.tally)?;
        let _ = self.tally.f_zero_()?;
        Ok(tally)
    }

    /// Learns from this process's shards of one batch.
    pub fn step(
        &mut self,
        shards: &[Shard],
        step: usize,
        rate: f64,
        team: &dyn Team,
    ) -> Result<()> {
        let Self { replays, model, optimiser, tally, config, .. } = self;
        for Shard { inputs, labels, share, dropout } in shards {
            let staged = [inputs, labels, share].into_iter().chain(dropout);
            let shard = staged.map(|tensor| upload(tensor, model.device()));
            replays.run(shard.collect::<models::Result<_>>()?, |shard| {
                with_tf32(|| pass(model, optimiser, config, shard, tally))
            })?;
        }
        team.sum_tensor(&self.optimiser.gradient, 1.0)?;
        self.optimiser.step(step, rate)?;
        if team.size() > 1 {
            // Each process has seen its own shards. Equal statistics make one checkpoint serve all.
            let all = Tensor::f_cat(&self.statistics, 0)?;
            team.sum_tensor(&all, 1.0 / team.size() as f64)?;
            let sizes: Vec<_> =
                self.statistics.iter().map(|statistic| statistic.numel() as i64).collect();
            for (statistic, mean) in
                self.statistics.iter_mut().zip(all.f_split_with_sizes(sizes, 0)?)
            {
                statistic.f_copy_(&mean)?;
            }
        }
        Ok(())
    }
}

/// Adds a shard's gradient to the optimiser's, and its results to the `tally`.
fn pass(
    model: &Model,
    optimiser: &AdamW,
    config: &TrainingConfig,
    shard: &[Tensor],
    tally: &Tensor,
) -> Result<()> {
    let [inputs, labels, share, dropout @ ..] = shard else { unreachable!("a shard has these") };
    let scores = || {
        model.classify(&model.features_of(inputs, Mode::Train)?, Mode::Train, |hidden| {
            Ok(dropout.iter().try_fold(hidden, |hidden, mask| hidden.f_mul(mask))?)
        })
    };
    let scores = match config.precision {
        Precision::F32 => scores()?,
        Precision::Bf16 => with_bf16(scores)?.f_to_kind(Kind::Float)?,
    };
    let smoothing = config.label_smoothing;
    let losses =
        scores.f_cross_entropy_loss::<Tensor>(labels, None, Reduction::None, -100, smoothing)?;
    optimiser.accumulate(&losses.f_mul(share)?.f_sum(Kind::Float)?)?;
    let right = scores.f_argmax(1, false)?.f_eq_tensor(labels)?.f_to_kind(Kind::Float)?;
    let results = Tensor::f_stack(&[losses.f_detach()?, right], 0)?;
    let _ = tally.shallow_clone().f_add_(&results.f_sum_dim_intlist(1, false, None)?)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Alone;
    use crate::loader::Loader;
    use crate::prepare::{labels, prepare};
    use datasets::{Cache, Entry, Synthetic};

    /// The loss of each of some batches of two sizes, with weights that hardly change, and then
    /// the running mean of the gradient.
    fn learn(preset: &str, device: Device) -> (Vec<f64>, Tensor) {
        let config = RunConfig::preset(preset).unwrap();
        let dataset = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset().unwrap();
        let (entries, classes) = (dataset.entries(), Entry::labels(dataset.entries()));
        let clips = prepare(entries, &config.input, &Cache::none(), &|_| {}).unwrap();
        let labels = labels(entries, &classes).unwrap();
        let mut learner = Learner::new(&config, classes, device).unwrap();
        let loader = Loader::new(&config, &learner.model, &clips, &labels, [0, 1]);
        let step = |(step, size): (usize, usize)| {
            let shards = loader.shards(step, &loader.order(step)[..size]).unwrap();
            learner.step(&shards, step, 1e-9, &Alone).unwrap();
            learner.take_tally().unwrap()[0]
        };
        let losses = [8, 8, 8, 10, 8, 10, 8, 10].into_iter().enumerate().map(step).collect();
        (losses, learner.optimiser.flat()[1].to(Device::Cpu))
    }

    fn difference(found: &Tensor, expected: &Tensor) -> f64 {
        ((found - expected).norm() / expected.norm()).double_value(&[])
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn gpu_steps_are_those_of_the_cpu() {
        for preset in ["pointmap-lite", "pointmapnet-small", "sfcnet-small", "3dv-small"] {
            let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)].map(|device| learn(preset, device));
            let losses = difference(&Tensor::from_slice(&gpu.0), &Tensor::from_slice(&cpu.0));
            let gradients = difference(&gpu.1, &cpu.1);
            assert!(losses < 2e-3 && gradients < 0.25, "{preset}: {losses}, {gradients}");
        }
    }
}
