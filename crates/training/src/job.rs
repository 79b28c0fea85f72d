use crate::epochs::Epochs;
use crate::learner::{Learner, backend};
use crate::loader::Loader;
use crate::run_folder::RunFolder;
use crate::{
    Alone, CustomOperations, Error, Evaluation, MixedUnits, Note, Observer, Overlap, Progress,
    Result, RunConfig, Score, Team, mixing, report, verdict,
};
use clips::{Form, Recorded};
use datasets::{Cache, Entry, Split, Stored};
use evaluation::{labels, percentiles, prepare, refuse_duplicates, refuse_shared_frames, score};
use models::{Model, Provenance};
use rayon::prelude::*;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use tch::Device;

/// A training run.
#[derive(Clone, Debug)]
pub struct Job<'a> {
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
    /// A model of the same sizes to fine-tune.
    pub init: Option<&'a Model>,
    /// Whether `init` may have been trained on the test subjects or clips.
    pub overlap: Overlap,
    /// Whether to train on clips that seem to be in [different units](MixedUnits).
    pub allow_mixed_sizes: bool,
    /// Once this is set, the run saves a checkpoint after its current step, and stops.
    pub stop: Option<&'a AtomicBool>,
    /// The processes that share each batch.
    pub team: &'a dyn Team,
    /// The code of the network's custom operations, if it has any.
    pub custom: CustomOperations,
}

impl Job<'_> {
    /// A fresh run in one process, with the user's cache, on a GPU if there is one.
    pub fn new(config: RunConfig, split: Split) -> Self {
        let (cache, device, overlap) =
            (Cache::of_user(), Device::cuda_if_available(), Overlap::Refuse);
        Self {
            config,
            split,
            cache,
            device,
            resume: false,
            init: None,
            overlap,
            allow_mixed_sizes: false,
            stop: None,
            team: &Alone,
            custom: CustomOperations::default(),
        }
    }

    /// Trains into `folder`, and returns the last epoch's score on the test clips.
    ///
    /// On the CPU one config and thread count give one result, bit for bit, resumed or not.
    pub fn train(&self, folder: &Path, observer: Observer) -> Result<Score> {
        Ok(self.run(folder, observer)?.score())
    }

    /// The same, but it returns what the model made of each test clip.
    pub fn run(&self, folder: &Path, observer: Observer) -> Result<Evaluation> {
        let Self { config, split, team, .. } = self;
        if config.input.sensing.level && self.is_bound_to_no_levelling(folder) {
            let mut job = self.clone();
            job.config.input.sensing.level = false;
            return job.run(folder, observer);
        }
        self.check(folder)?;
        let classes = Entry::labels(&split.train);
        let mut start =
            Model::new(config.model(), classes.clone(), config.training.seed, models::Device::Cpu)?;
        self.init.map_or(Ok(()), |init| start.start_from(init))?;
        let scorer = backend(self.device, start.graph().has_custom().then_some(&self.custom));
        let start = start.on(scorer.clone());
        let mut learner = Learner::new(&start, &config.training, self.device, self.custom.clone())?;
        let entries = [&split.train[..], &split.validation, &split.test].concat();
        let labels = labels(&entries, &classes)?;

        let clips = self.prepare(&entries, observer)?;
        let (train, held_out) = clips.split_at(split.train.len());
        let (validation, test) = held_out.split_at(split.validation.len());
        self.overlap.check_clips(self.init.and_then(Model::trained_on), &split.test, test)?;
        let provenance = self.provenance(train);
        self.remark_on(&entries, &clips, provenance.metres, observer)?;

        // Only now is anything written, so a run that could not start leaves nothing in the way.
        let folder = RunFolder::open(folder, config, self.resume, *team)?;
        let labels = &labels[..train.len()];
        let twins = self.twins(train, labels, &classes, observer)?;
        let mut loader = Loader::new(
            config,
            start.graph(),
            self.device,
            train,
            labels,
            [team.rank(), team.size()],
        );
        loader.twins = &twins;
        let mut epochs = Epochs::restore(self, &folder, loader, &mut learner)?;
        let [finished] = team.any([folder.model().exists()]);
        let model = if finished {
            let model = Model::load(folder.model(), scorer)?;
            if model.trained_on().is_none_or(|trained_on| trained_on.clips != provenance.clips) {
                return Err(folder.data_changed());
            }
            model
        } else {
            epochs.run(validation, observer)?;
            verdict::check_loss(epochs.history(), classes.len())?;
            if let Some(last) = epochs.history().last() {
                verdict::check_agreement(self, epochs.learner, (train, labels), last)?;
            }
            let mut model = epochs.learner.model()?;
            model.set_trained_on(provenance);
            folder.if_leader(|| Ok(model.save(folder.model())?))?;
            model
        };

        let evaluation = score(&model, &split.test, test, report::PLOTTED_CLIPS, *team, observer)?;
        if !finished || !folder.report().exists() {
            folder.write(&folder.report(), || report::page(self, epochs.history(), &evaluation))?;
        }
        Ok(evaluation)
    }

    /// Cross-validates within the training clips, and never reads a test clip.
    ///
    /// Fold `number` of `folds`, counted from 1, is trained in `folder/fold-<number>` without some
    /// of the subjects, and scored on those.
    pub fn train_fold(
        &self,
        number: usize,
        folds: usize,
        folder: &Path,
        observer: Observer,
    ) -> Result<Evaluation> {
        let job = Job { split: self.split.fold(number, folds)?, ..self.clone() };
        job.run(&folder.join(format!("fold-{number}")), observer)
    }

    /// A model must get what it was trained on, and neither a run that was begun without levelling
    /// nor a prepared set can have it added.
    fn is_bound_to_no_levelling(&self, folder: &Path) -> bool {
        let begun = self.resume.then(|| RunFolder::config_in(folder).ok()).flatten();
        let set = self.split.train.first().filter(|entry| entry.source.prepared_file().is_some());
        let prepared = set.and_then(|entry| entry.source.prepare(self.config.input.storage()).ok());
        begun.is_some_and(|config| !config.input.sensing.level)
            || prepared.is_some_and(|clip| !clip.storage().sensing.level)
    }

    fn check(&self, folder: &Path) -> Result<()> {
        let Self { config, split, .. } = self;
        config.validate()?;
        RunFolder::check(folder, config, self.resume)?;
        if split.train.is_empty() {
            return Err(evaluation::Error::EmptySplit {
                split: split.name.clone(),
                purpose: "train on",
            }
            .into());
        }
        refuse_shared_frames(split)?;
        let shards = config.training.accumulate * self.team.size();
        if config.training.batch.min(split.train.len()) < 2 * shards {
            let problem =
                format!("it and the training clips must give each of {shards} shards two clips");
            return Err(run_config::Error::Setting { key: "training.batch".into(), problem }.into());
        }
        Ok(self.overlap.check_subjects(self.init.and_then(Model::trained_on), split)?)
    }

    fn prepare(&self, entries: &[Entry], observer: Observer) -> Result<Vec<Stored>> {
        let Self { config, cache, team, .. } = self;
        if team.size() > 1 {
            // Processes that share a cache then find each other's work in it.
            let own: Vec<_> =
                entries.iter().skip(team.rank()).step_by(team.size()).cloned().collect();
            // Bad clips are listed below, among all and not only this one's own.
            let _ = prepare(&own, &config.input, cache, observer);
            team.wait();
        }
        let clips = prepare(entries, &config.input, cache, observer)?;
        refuse_duplicates(entries, &clips, self.split.train.len())?;
        Ok(clips)
    }

    fn twins(
        &self,
        clips: &[Stored],
        labels: &[i64],
        classes: &[String],
        observer: Observer,
    ) -> Result<Vec<usize>> {
        let RunConfig { input, augmentation, .. } = &self.config;
        if augmentation.mirror == 0.0 || !matches!(input.form, Form::Body(_)) {
            return Ok(Vec::new());
        }
        let twins = mixing::twins(input, clips, labels, classes.len())?;
        for (class, &twin) in twins.iter().enumerate().filter(|(class, twin)| class < twin) {
            observer(Progress::Note(Note::MirrorImages(
                [class, twin].map(|class| classes[class].clone()),
            )));
        }
        Ok(twins)
    }

    fn provenance(&self, clips: &[Stored]) -> Provenance {
        let turned =
            clips.iter().filter(|clip| clip.measures().origin.kind == Recorded::TurnedClouds);
        Provenance {
            needs_up: 2 * turned.count() > clips.len(),
            dataset: self.split.dataset.clone(),
            split: self.split.name.clone(),
            subjects: Entry::subjects(&self.split.train),
            clips: clips.iter().map(|clip| clip.measures().fingerprint).collect(),
            seconds: percentiles(clips, |clip| clip.seconds),
            metres: percentiles(clips, |clip| clip.metres)[1],
            earlier: self.init.and_then(Model::trained_on).cloned().map(Box::new),
        }
    }

    fn remark_on(
        &self,
        entries: &[Entry],
        clips: &[Stored],
        metres: f32,
        observer: Observer,
    ) -> Result<()> {
        let recipe = &self.config.input;
        recipe.check_unit(metres, clips::USUAL_HEIGHT)?;
        recipe.check_density(percentiles(clips, |clip| clip.points as f32)[1] as usize)?;
        if !self.allow_mixed_sizes && !recipe.fits_any_unit() {
            let mixed = MixedUnits::among(entries.iter().zip(clips.iter().map(Stored::measures)));
            mixed.map_or(Ok(()), |mixed| Err(Error::MixedUnits(mixed)))?;
        }
        let named = entries[0]
            .source
            .named_channels()
            .filter(|named| named.len() > recipe.sensing.channels.len());
        let unused = named.map(|named| {
            let mut names = Vec::from(named);
            names.retain(|name| recipe.sensing.channels.names().all(|taken| taken != name));
            Note::UnusedChannels(names)
        });
        let size = Note::of_size(metres, clips[0].measures().origin.kind, None);
        size.into_iter().chain(unused).for_each(|note| observer(Progress::Note(note)));
        if let Form::Streams(_) = recipe.form {
            let lacks = |clip: &Stored| Ok(usize::from(recipe.lacks_key_voxels(&*clip.load()?)?));
            let lacking = clips.par_iter().map(lacks).sum::<Result<usize>>()?;
            observer(Progress::Note(Note::NoKeyVoxels { clips: lacking, total: clips.len() }));
        }
        Ok(())
    }
}
