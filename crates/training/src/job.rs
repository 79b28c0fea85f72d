use crate::checkpoint::{Checkpoint, TrainingData};
use crate::evaluate::score;
use crate::learner::Learner;
use crate::loader::{Draws, labels, prepare};
use crate::run_folder::RunFolder;
use crate::{EpochMetrics, Error, Observer, Progress, Result, RunConfig, Score, schedule};
use clips::PreparedClip;
use datasets::{Cache, Entry, Split};
use models::archive::{self, Archive};
use models::{Model, Provenance};
use std::collections::HashMap;
use std::path::Path;
use tch::{Device, Kind, Tensor};

/// A training run.
#[derive(Clone, Debug)]
pub struct Job {
    /// The model and its recipe.
    pub config: RunConfig,
    /// The clips. Test clips are read first, to fail early, but scored only after the last epoch.
    pub split: Split,
    /// Where prepared clips are kept.
    pub cache: Cache,
    /// Where the network runs.
    pub device: Device,
    /// Whether to continue an earlier run in the folder, rather than refuse it.
    pub resume: bool,
}

impl Job {
    /// Trains into `folder`, and returns the last epoch's score on the test clips.
    ///
    /// On the CPU one config and thread count give one result, bit for bit, resumed or not.
    pub fn train(&self, folder: &Path, observer: Observer) -> Result<Score> {
        let Self { config, split, .. } = self;
        config.validate()?;
        RunFolder::check(folder, config, self.resume)?;
        if split.train.is_empty() {
            return Err(Error::EmptySplit { split: split.name.clone(), purpose: "train on" });
        }
        let classes = Entry::labels(&split.train);
        let mut learner = Learner::new(config, classes.clone(), self.device)?;
        let entries = [&split.train[..], &split.validation, &split.test].concat();
        let mut labels = labels(&entries, &classes)?;
        labels.truncate(split.train.len());

        let clips = prepare(&entries, &config.input, &self.cache, observer)?;
        refuse_duplicates(&entries, &clips, split.train.len())?;
        let (train, held_out) = clips.split_at(split.train.len());
        let (validation, test) = held_out.split_at(split.validation.len());
        let fingerprints: Vec<_> = train.iter().map(PreparedClip::fingerprint).collect();

        // Only now is anything written, so a run that could not start leaves nothing in the way.
        let folder = RunFolder::open(folder, config, self.resume)?;
        if folder.model().exists() {
            let finished = Model::load(folder.model(), self.device)?;
            if finished.trained_on().is_none_or(|trained_on| trained_on.clips != fingerprints) {
                return Err(folder.data_changed());
            }
            return score(&finished, &split.test, test, observer);
        }
        learner.model.set_trained_on(Provenance {
            dataset: split.dataset.clone(),
            split: split.name.clone(),
            subjects: Entry::subjects(&split.train),
            clips: fingerprints.clone(),
        });

        let mut state = restore(&folder, &learner, TrainingData { classes, fingerprints, labels })?;
        for epoch in state.history.len()..config.training.epochs {
            let mut metrics =
                self.run_epoch(&mut learner, epoch, train, &state.data.labels, observer)?;
            metrics.validation_accuracy =
                score(&learner.model, &split.validation, validation, &|_| {})?.accuracy();
            state.history.push(metrics.clone());
            archive::save(&folder.checkpoint(), &state, &learner.tensors())?;
            folder.write_metrics(&state.history)?;
            observer(Progress::Epoch(metrics));
        }
        learner.model.save(folder.model())?;
        score(&learner.model, &split.test, test, observer)
    }

    fn run_epoch(
        &self,
        learner: &mut Learner,
        epoch: usize,
        clips: &[PreparedClip],
        labels: &[i64],
        observer: Observer,
    ) -> Result<EpochMetrics> {
        let (draws, training) = (Draws { config: &self.config, epoch }, &self.config.training);
        let (order, batches) =
            (draws.order(clips.len()), schedule::batches(clips.len(), training.batch));
        let total = training.epochs * batches.len();
        let mut sums = Tensor::f_zeros([2], (Kind::Float, self.device))?;
        let mut learning_rate = 0.0;
        for (batch, step) in batches.iter().zip(epoch * batches.len()..) {
            let batch = &order[batch.clone()];
            let labels: Vec<_> = batch.iter().map(|&clip| labels[clip]).collect();
            learning_rate = schedule::learning_rate(training, step, total);
            sums = sums.f_add(&learner.step(
                &draws.inputs(clips, batch),
                &labels,
                step,
                learning_rate,
            )?)?;
            observer(Progress::Stepped { done: step + 1, total });
        }

        let mean = |index| Ok::<_, Error>(sums.f_double_value(&[index])? / clips.len() as f64);
        let (epoch, loss, train_accuracy) = (epoch + 1, mean(0)?, mean(1)?);
        // The last step may have broken the weights after its own loss was taken.
        if !loss.is_finite() || !learner.is_finite()? {
            return Err(Error::Diverged(epoch));
        }
        Ok(EpochMetrics { epoch, loss, train_accuracy, validation_accuracy: None, learning_rate })
    }
}

/// Continues from the folder's checkpoint, if it has one.
fn restore(folder: &RunFolder, learner: &Learner, data: TrainingData) -> Result<Checkpoint> {
    if !folder.checkpoint().exists() {
        return Ok(Checkpoint { data, history: Vec::new() });
    }
    let (archive, state) = Archive::open::<Checkpoint>(&folder.checkpoint())?;
    if state.data != data {
        return Err(folder.data_changed());
    }
    archive.restore(&learner.tensors())?;
    folder.write_metrics(&state.history)?;
    Ok(state)
}

/// A held-out copy of one of the first `trained` clips would flatter the score.
fn refuse_duplicates(entries: &[Entry], clips: &[PreparedClip], trained: usize) -> Result<()> {
    let mut paths =
        clips.iter().zip(entries).map(|(clip, entry)| (clip.fingerprint(), entry.source.path()));
    let trained: HashMap<_, _> = paths.by_ref().take(trained).collect();
    match paths.find_map(|(fingerprint, path)| Some((path, *trained.get(&fingerprint)?))) {
        Some((held_out, trained)) => {
            Err(Error::Duplicate { held_out: held_out.into(), trained: trained.into() })
        }
        None => Ok(()),
    }
}
