//! The training loop, and the checkpoints that let it stop and go on at any step.

use crate::checkpoint::{Checkpoint, TrainingData};
use crate::learner::Learner;
use crate::loader::Loader;
use crate::run_folder::RunFolder;
use crate::{EpochMetrics, Error, Job, Observer, Progress, Result, schedule};
use datasets::Stored;
use evaluation::{ahead, score};
use graph_torch::{restore, weights_of};
use models::archive::{self, Archive};
use models::{Model, Provenance};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::Xxh3;

/// An epoch that takes longer than this is also saved along the way.
const SAVE_EVERY: Duration = Duration::from_mins(10);
/// On a GPU an epoch can take less time than saving it does.
const GPU_SAVES_APART: Duration = Duration::from_secs(10);

pub struct Epochs<'a> {
    job: &'a Job<'a>,
    folder: &'a RunFolder,
    loader: Loader<'a>,
    pub learner: &'a mut Learner,
    state: Checkpoint,
    saved: Instant,
}

impl<'a> Epochs<'a> {
    /// Continues from the folder's checkpoint, if it has one.
    pub fn restore(
        job: &'a Job,
        folder: &'a RunFolder,
        loader: Loader<'a>,
        learner: &'a mut Learner,
    ) -> Result<Self> {
        let mut digest = Xxh3::new();
        for (clip, label) in loader.clips.iter().map(Stored::measures).zip(loader.labels) {
            let words = [clip.fingerprint, clip.seconds.to_bits().into(), *label as u64];
            digest.update(words.map(u64::to_le_bytes).as_flattened());
        }
        // What a fine-tuned model started from is part of what it was trained on.
        let earlier =
            job.init.and_then(Model::trained_on).into_iter().flat_map(Provenance::history);
        earlier
            .flat_map(|earlier| &earlier.clips)
            .for_each(|clip| digest.update(&clip.to_le_bytes()));
        let (classes, batches) = (learner.classes().into(), loader.batches().len());
        let data = TrainingData { classes, digest: digest.digest(), batches };

        let mut state = Checkpoint { data, history: Vec::new(), steps: 0, tally: [0.0; 2] };
        if let [true] = job.team.any([folder.checkpoint().exists()]) {
            let (archive, saved) = Archive::open::<Checkpoint>(&folder.checkpoint())?;
            archive.verify()?;
            if saved.data != state.data {
                return Err(folder.data_changed());
            } else if saved.steps > batches || saved.history.len() > job.config.training.epochs {
                return Err(Error::file(&folder.checkpoint(), "its place in the run is damaged"));
            }
            restore(&learner.tensors()?, &archive.tensors()?)
                .map_err(|error| Error::file(&folder.checkpoint(), error))?;
            state = saved;
        }
        Ok(Self { job, folder, loader, learner, state, saved: Instant::now() })
    }

    pub fn history(&self) -> &[EpochMetrics] {
        &self.state.history
    }

    /// Runs the epochs that are left.
    pub fn run(&mut self, validation: &[Stored], observer: Observer) -> Result<()> {
        let Job { config, split, team, .. } = self.job;
        // The last run may have died between its checkpoint and this.
        self.folder.write_metrics(self.history())?;
        for epoch in self.history().len()..config.training.epochs {
            self.run_steps(epoch, observer)?;
            self.settle()?;
            let clips = self.loader.draws() as f64;
            let [loss, train_accuracy] = self.state.tally.map(|sum| sum / clips);
            let mut validation_accuracy = None;
            if !validation.is_empty() {
                let model = self.learner.model()?;
                let scored = score(&model, &split.validation, validation, 0, *team, &|_| {})?;
                validation_accuracy = scored.score().accuracy();
            }
            let metrics = EpochMetrics {
                epoch: epoch + 1,
                loss,
                train_accuracy,
                validation_accuracy,
                learning_rate: self.rate((epoch + 1) * self.state.data.batches - 1),
            };
            self.state.history.push(metrics.clone());
            (self.state.steps, self.state.tally) = (0, [0.0; 2]);
            let hasty = self.job.device.is_cuda() && self.saved.elapsed() < GPU_SAVES_APART;
            if !hasty || epoch + 1 == config.training.epochs {
                self.save()?;
            }
            observer(Progress::Epoch(metrics));
        }
        Ok(())
    }

    fn run_steps(&mut self, epoch: usize, observer: Observer) -> Result<()> {
        let Job { config, team, stop, .. } = self.job;
        let batches = self.state.data.batches;
        std::thread::scope(|scope| {
            for shards in ahead(self.loader.epoch(epoch, self.state.steps), scope) {
                let step = epoch * batches + self.state.steps;
                self.learner.step(&shards?, step, self.rate(step), *team)?;
                self.state.steps += 1;
                observer(Progress::Stepped {
                    done: step + 1,
                    total: config.training.epochs * batches,
                });

                let asked = stop.is_some_and(|stop| stop.load(Ordering::Relaxed));
                let [stopping, due] = team.any([asked, self.saved.elapsed() > SAVE_EVERY]);
                if stopping || due {
                    self.settle()?;
                    self.save()?;
                }
                if stopping {
                    team.wait();
                    return Err(Error::Stopped(self.folder.path().into()));
                }
            }
            Ok(())
        })
    }

    fn rate(&self, step: usize) -> f64 {
        schedule::learning_rate(&self.job.config.training, step, self.state.data.batches)
    }

    /// Reads the tally back from the device, and refuses a state that is not worth saving.
    fn settle(&mut self) -> Result<()> {
        let mut unsaved = self.learner.take_tally()?;
        if self.job.team.size() > 1 {
            let mut shared = [unsaved[0] as f32, unsaved[1] as f32];
            self.job.team.sum(&mut shared);
            unsaved = shared.map(f64::from).into();
        }
        self.state.tally = [0, 1].map(|index| self.state.tally[index] + unsaved[index]);
        // The last step may have broken the weights after its own loss was taken.
        if self.state.tally[0].is_finite() && self.learner.is_finite()? {
            Ok(())
        } else {
            Err(Error::Diverged(self.history().len() + 1))
        }
    }

    fn save(&mut self) -> Result<()> {
        let path = self.folder.checkpoint();
        self.folder.if_leader(|| {
            Ok(archive::save(&path, &self.state, &weights_of(&self.learner.tensors()?)?)?)
        })?;
        self.saved = Instant::now();
        self.folder.write_metrics(self.history())
    }
}
