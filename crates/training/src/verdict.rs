//! Whether a run's last weights are worth saving.

use crate::learner::Learner;
use crate::loader::Loader;
use crate::{EpochMetrics, Error, Job, Result};
use datasets::Stored;
use evaluation::score;

/// Training clips that the model is tried on.
const TRIED: usize = 256;
/// Among a handful of clips a few prove nothing, so the difference must also be this many.
const CLIPS_TO_SUSPECT: f64 = 2.5;
const CLIPS_TO_REFUSE: f64 = 7.5;
/// After this many batches, under a hundredth of the running statistics is from before them.
const SETTLING_BATCHES: usize = 48;

/// Refuses a run whose loss ran away and never came back below a guess's.
pub fn check_loss(history: &[EpochMetrics], classes: usize) -> Result<()> {
    let (guess, last) = ((classes as f64).ln(), history.last().map_or(0.0, |epoch| epoch.loss));
    let highest = history.iter().map(|epoch| epoch.loss).fold(0.0, f64::max);
    if highest > 3.0 * guess + 1.0 && last > 0.9 * guess {
        return Err(Error::RanAway { highest, last, guess });
    }
    Ok(())
}

/// Refuses a model that does far worse on its training clips than the last `epoch` did.
///
/// Training normalises by each batch, and a model by running statistics. After a short run those
/// still lag behind the weights, so they are first given time to catch up.
pub fn check_agreement(
    job: &Job,
    learner: &Learner,
    (clips, labels): (&[Stored], &[i64]),
    epoch: &EpochMetrics,
) -> Result<()> {
    // Every process takes the first one's shards, so that all end with the same model.
    let loader =
        Loader::new(&job.config, learner.graph(), job.device, clips, labels, [0, job.team.size()]);
    let drawn = loader.order(epoch.epoch.saturating_sub(1)).into_iter().take(TRIED);
    let (entries, tried): (Vec<_>, Vec<_>) =
        drawn.map(|(clip, _)| (job.split.train[clip].clone(), clips[clip].clone())).unzip();
    let trained = epoch.train_accuracy;
    let accuracy = || -> Result<_> {
        Ok(score(&learner.model()?, &entries, &tried, 0, job.team, &|_| {})?
            .score()
            .accuracy()
            .unwrap_or(1.0))
    };
    let disagrees = |found: f64, by_clips: f64| {
        found < 0.6 * trained && trained - found > 0.25f64.max(by_clips / tried.len() as f64)
    };
    if !disagrees(accuracy()?, CLIPS_TO_SUSPECT) {
        return Ok(());
    }

    for shards in (epoch.epoch..).flat_map(|later| loader.epoch(later, 0)).take(SETTLING_BATCHES) {
        learner.observe(&shards?[0])?;
    }
    let found = accuracy()?;
    if disagrees(found, CLIPS_TO_REFUSE) {
        Err(Error::Disagrees { found, trained })
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RunConfig;
    use datasets::{Cache, Entry, Synthetic};
    use evaluation::{labels, prepare};
    use models::Model;
    use tch::Device;

    fn epoch(loss: f64, train_accuracy: f64) -> EpochMetrics {
        EpochMetrics {
            epoch: 1,
            loss,
            train_accuracy,
            validation_accuracy: None,
            learning_rate: 0.0,
        }
    }

    #[test]
    fn a_loss_may_stay_at_a_guess_or_recover_but_not_run_away() {
        let is_sound = |losses: &[f64]| {
            check_loss(&losses.iter().map(|&loss| epoch(loss, 0.0)).collect::<Vec<_>>(), 10).is_ok()
        };
        assert!(is_sound(&[2.6, 2.4]) && is_sound(&[2.4, 30.0, 0.8]));
        assert!(!is_sound(&[2.4, 30.0, 2.3]) && !is_sound(&[2.4, 900.0]));
    }

    #[test]
    fn spoilt_statistics_are_settled_again_and_spoilt_weights_are_refused() {
        // Tests run side by side, and threads that spin while they wait would starve the others.
        tch::set_num_threads(1);
        let mut config = RunConfig::preset("pointmap-lite").unwrap();
        for setting in ["training.epochs=40", "input.frames=8", "input.points=32"] {
            config.set(setting).unwrap();
        }
        let split =
            Synthetic { subjects: 3, takes: 1, seed: 0 }.dataset().unwrap().split(None).unwrap();
        let job = Job { cache: Cache::none(), device: Device::Cpu, ..Job::new(config, split) };
        let folder = tempfile::tempdir().unwrap();
        job.train(folder.path(), &|_| {}).unwrap();

        let (entries, model) =
            (&job.split.train, Model::load(folder.path(), models::Device::Cpu).unwrap());
        let learner =
            Learner::new(&model, &job.config.training, job.device, Default::default()).unwrap();
        let clips = prepare(entries, &job.config.input, &job.cache, &|_| {}).unwrap();
        let labels = labels(entries, &Entry::labels(entries)).unwrap();
        let accuracy = || {
            score(&learner.model().unwrap(), entries, &clips, 0, job.team, &|_| {})
                .unwrap()
                .score()
                .accuracy()
        };
        let verdict = || check_agreement(&job, &learner, (&clips, &labels), &epoch(0.5, 1.0));

        let _ = learner.tensors().unwrap()["encoder.pointnet.0.norm.running_mean"]
            .shallow_clone()
            .fill_(3.0);
        assert!(accuracy().unwrap() < 0.4);
        verdict().unwrap();
        assert!(accuracy().unwrap() > 0.7);
        let _ = learner.tensors().unwrap()["head.output.weight"].detach().zero_();
        assert!(matches!(verdict(), Err(Error::Disagrees { .. })));
    }
}
