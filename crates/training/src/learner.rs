use crate::adamw::AdamW;
use crate::gpu::Replays;
use crate::loader::Shard;
use crate::{Precision, Result, Team, TrainingConfig};
use graph_torch::{
    CustomOperations, Mode, Network, Tensors, Torch, upload, weights_of, with_bf16, with_tf32,
};
use models::graph::{Graph, Value};
use models::{Backend, Model, outputs};
use std::sync::Arc;
use tch::nn::VarStore;
use tch::{Device, Kind, Tensor};

/// What scores a model that trains on `device`. On the CPU that is what will run it afterwards,
/// unless it needs `custom` operations.
pub fn backend(device: Device, custom: Option<&CustomOperations>) -> Arc<dyn Backend> {
    match (device, custom) {
        (Device::Cpu, None) => Arc::new(models::Device::Cpu),
        (_, custom) => Arc::new(Torch { device, custom: custom.cloned().unwrap_or_default() }),
    }
}

/// A model in training, with its optimiser.
pub struct Learner {
    /// First, so that it is dropped before the memory that it writes.
    replays: Replays,
    /// With its first weights.
    start: Model,
    network: Network,
    logits: Value,
    device: Device,
    optimiser: AdamW,
    /// The batch norms' running means and variances.
    statistics: Vec<Tensor>,
    /// The summed loss and the count of right answers. It stays on the device, since reading it
    /// makes the host wait. In `f64` it does not matter after which steps it is read.
    tally: Tensor,
    config: TrainingConfig,
}

impl Learner {
    pub fn new(
        start: &Model,
        config: &TrainingConfig,
        device: Device,
        custom: CustomOperations,
    ) -> Result<Self> {
        let network = Network::new(&VarStore::new(device).root(), start.graph(), start.weights())?;
        let logits = start.graph().output(outputs::LOGITS)?;
        let tensors = network.tensors().into_values();
        Ok(Self {
            replays: Replays::default(),
            start: start.clone(),
            logits,
            device,
            optimiser: AdamW::new(network.parameters(logits), config.weight_decay, device)?,
            statistics: tensors.filter(|tensor| !tensor.requires_grad()).collect(),
            tally: Tensor::f_zeros([2], (Kind::Double, device))?,
            config: config.clone(),
            network: network.with_custom(custom).known_finite(),
        })
    }

    pub fn graph(&self) -> &Graph {
        self.start.graph()
    }

    pub fn classes(&self) -> &[String] {
        self.start.classes()
    }

    /// With a copy of the weights as they are now.
    pub fn model(&self) -> Result<Model> {
        let mut model = self.start.clone();
        model.set_weights(weights_of(&self.network.tensors())?)?;
        Ok(model)
    }

    /// All that changes in training.
    pub fn tensors(&self) -> Result<Tensors> {
        Ok(self.network.tensors().into_iter().chain(self.optimiser.tensors()?).collect())
    }

    /// Lets the running statistics see a shard, and learns nothing else.
    pub fn observe(&self, shard: &Shard) -> Result<()> {
        let _untracked = tch::no_grad_guard();
        self.network.run(&upload(&shard.inputs, self.device)?, Mode::Train, &[], &[self.logits])?;
        Ok(())
    }

    pub fn is_finite(&self) -> Result<bool> {
        let mut sum = Tensor::f_zeros([], (Kind::Float, self.device))?;
        for flat in self.statistics.iter().chain(self.optimiser.flat()) {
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
        let Self { replays, network, logits, device, optimiser, tally, config, .. } = self;
        for Shard { inputs, targets, share, dropout } in shards {
            let staged = [inputs, targets, share].into_iter().chain(dropout);
            let shard = staged.map(|tensor| upload(tensor, *device));
            replays.run(shard.collect::<graph_torch::Result<_>>()?, |shard| {
                with_tf32(|| pass(network, *logits, optimiser, config, shard, tally))
            })?;
        }
        sum_tensor(team, &self.optimiser.gradient, 1.0)?;
        self.optimiser.step(step, rate)?;
        if team.size() > 1 && !self.statistics.is_empty() {
            // Each process has seen its own shards. Equal statistics make one checkpoint serve all.
            let all = Tensor::f_cat(&self.statistics, 0)?;
            sum_tensor(team, &all, 1.0 / team.size() as f64)?;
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
    network: &Network,
    logits: Value,
    optimiser: &AdamW,
    config: &TrainingConfig,
    shard: &[Tensor],
    tally: &Tensor,
) -> Result<()> {
    let [inputs, targets, share, dropout @ ..] = shard else { unreachable!("a shard has these") };
    let scores =
        || network.run(inputs, Mode::Train, dropout, &[logits]).map(|mut all| all.remove(0));
    let scores = match config.precision {
        Precision::F32 => scores()?,
        Precision::Bf16 => with_bf16(scores)?.f_to_kind(Kind::Float)?,
    };
    // As `[clips, branches, classes]`.
    let (clips, classes) = targets.size2()?;
    let scores = scores
        .f_reshape([clips, -1, classes])?
        .f_log_softmax(2, Kind::Float)?
        .f_mean_dim(1, false, None)?;
    let smoothing = config.label_smoothing;
    let smoothed =
        targets.f_mul_scalar(1.0 - smoothing)?.f_add_scalar(smoothing / classes as f64)?;
    let losses = scores.f_mul(&smoothed)?.f_sum_dim_intlist(1, false, None)?.f_neg()?;
    optimiser.accumulate(&losses.f_mul(share)?.f_sum(Kind::Float)?)?;
    let right = scores
        .f_argmax(1, false)?
        .f_eq_tensor(&targets.f_argmax(1, false)?)?
        .f_to_kind(Kind::Float)?;
    let results = Tensor::f_stack(&[losses.f_detach()?, right], 0)?;
    let _ = tally.shallow_clone().f_add_(&results.f_sum_dim_intlist(1, false, None)?)?;
    Ok(())
}

/// Replaces an `f32` tensor by `factor` times its sum, through the host's memory.
fn sum_tensor(team: &dyn Team, tensor: &Tensor, factor: f64) -> Result<()> {
    if team.size() > 1 {
        let mut values = Vec::<f32>::try_from(tensor.f_to_device(Device::Cpu)?.f_reshape(-1)?)?;
        team.sum(&mut values);
        let sum = Tensor::f_from_slice(&values)?.f_mul_scalar_(factor)?;
        tensor.f_detach()?.f_copy_(&sum.f_view(&tensor.size()[..])?)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Alone;
    use crate::RunConfig;
    use crate::loader::Loader;
    use datasets::{Cache, Entry, Synthetic};
    use evaluation::{labels, prepare};

    /// The loss of each of some batches of two sizes, with weights that hardly change, and then
    /// the running mean of the gradient.
    fn learn(preset: &str, device: Device) -> (Vec<f64>, Tensor) {
        let config = RunConfig::preset(preset).unwrap();
        let dataset = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset().unwrap();
        let (entries, classes) = (dataset.entries(), Entry::labels(dataset.entries()));
        let clips = prepare(entries, &config.input, &Cache::none(), &|_| {}).unwrap();
        let labels = labels(entries, &classes).unwrap();
        let model = Model::new(config.model(), classes, 0, models::Device::Cpu).unwrap();
        let mut learner =
            Learner::new(&model, &config.training, device, Default::default()).unwrap();
        let loader = Loader::new(&config, model.graph(), device, &clips, &labels, [0, 1]);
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
        for preset in ["bodymap", "pointmap-lite", "pointmapnet-small", "sfcnet-small", "3dv-small"]
        {
            let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)].map(|device| learn(preset, device));
            let losses = difference(&Tensor::from_slice(&gpu.0), &Tensor::from_slice(&cpu.0));
            let gradients = difference(&gpu.1, &cpu.1);
            assert!(losses < 2e-3 && gradients < 0.25, "{preset}: {losses}, {gradients}");
        }
    }
}
