use crate::adamw::AdamW;
use crate::loader::Shard;
use crate::{Precision, Result, RunConfig, Team, TrainingConfig};
use models::archive::Tensors;
use models::{Mode, Model, upload, with_bf16};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tch::{Device, Kind, Reduction, Tensor};

/// A model with its optimiser.
pub struct Learner {
    pub model: Model,
    optimiser: AdamW,
    /// The batch norms' running means and variances.
    statistics: Vec<Tensor>,
    config: TrainingConfig,
}

impl Learner {
    pub fn new(config: &RunConfig, classes: Vec<String>, device: Device) -> Result<Self> {
        let model = Model::new(config.model(), classes, config.training.seed, device)?;
        let optimiser = AdamW::new(model.parameters(), config.training.weight_decay, device)?;
        let statistics =
            model.tensors().into_values().filter(|tensor| !tensor.requires_grad()).collect();
        Ok(Self { model, optimiser, statistics, config: config.training.clone() })
    }

    /// All that changes in training.
    pub fn tensors(&self) -> Result<Tensors> {
        Ok(self.model.tensors().into_iter().chain(self.optimiser.tensors()?).collect())
    }

    pub fn is_finite(&self) -> Result<bool> {
        let sums =
            self.tensors()?.into_values().map(|tensor| tensor.f_detach()?.f_sum(Kind::Float));
        let sums = Tensor::f_stack(&sums.collect::<std::result::Result<Vec<_>, _>>()?, 0)?;
        Ok(sums.f_sum(Kind::Double)?.f_double_value(&[])?.is_finite())
    }

    /// Learns from this process's shards of one batch. Returns their summed loss and their count
    /// of right answers, on the device: reading those back would make the host wait for it.
    pub fn step(
        &mut self,
        shards: &[Shard],
        step: usize,
        rate: f64,
        team: &dyn Team,
    ) -> Result<Tensor> {
        let mut tally = Tensor::f_zeros([2], (Kind::Float, self.model.device()))?;
        for shard in shards {
            let scores = match self.config.precision {
                Precision::F32 => self.scores(shard)?,
                Precision::Bf16 => with_bf16(|| self.scores(shard))?.f_to_kind(Kind::Float)?,
            };
            let labels = upload(Tensor::f_from_slice(&shard.labels)?, scores.device())?;
            let smoothing = self.config.label_smoothing;
            let loss = scores.f_cross_entropy_loss::<Tensor>(
                &labels,
                None,
                Reduction::Sum,
                -100,
                smoothing,
            )?;
            self.optimiser.accumulate(&loss.f_div_scalar(shard.batch as f64)?)?;
            let right = scores.f_argmax(1, false)?.f_eq_tensor(&labels)?.f_sum(Kind::Float)?;
            let _ = tally.f_add_(&Tensor::f_stack(&[loss.f_detach()?, right], 0)?)?;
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
        Ok(tally)
    }

    fn scores(&self, shard: &Shard) -> models::Result<Tensor> {
        let features = self.model.features(&shard.inputs, Mode::Train)?;
        self.model.classify(&features, Mode::Train, |hidden| {
            let kept = 1.0 - self.config.dropout;
            if kept == 1.0 {
                return Ok(hidden);
            }
            // Not torch's generator, whose state cannot be saved.
            let mut rng = ChaCha8Rng::seed_from_u64(shard.seed);
            let factor = |_| if rng.random_bool(kept) { kept.recip() as f32 } else { 0.0 };
            let mask = Tensor::f_from_slice(&(0..hidden.numel()).map(factor).collect::<Vec<_>>())?;
            Ok(hidden.f_mul(&upload(mask.f_view(&hidden.size()[..])?, hidden.device())?)?)
        })
    }
}
