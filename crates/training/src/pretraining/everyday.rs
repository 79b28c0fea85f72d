//! Teaches the built-in `everyday` model, from motion capture alone.

use crate::{Error, Evaluation, Job, Observer, Result, RunConfig};
use bodies::Motion;
use datasets::Cache;
use models::{Device, Model};

/// Trains on `each` synthetic clips of every class. It returns the model, and what that makes of
/// clips from held-out takes.
pub fn train_everyday(
    motions: &[Motion],
    each: usize,
    seed: u64,
    observer: Observer,
) -> Result<(Model, Evaluation)> {
    let mut config = RunConfig::everyday()?;
    config.training.seed = seed;
    let split = datasets::everyday(motions, each, seed).split(None)?;
    let folder = tempfile::tempdir().map_err(|error| Error::file(&std::env::temp_dir(), error))?;
    let job = Job { cache: Cache::none(), allow_mixed_sizes: true, ..Job::new(config, split) };
    let evaluation = job.run(folder.path(), observer)?;
    let mut model = Model::load(folder.path(), Device::Cpu)?;
    if let Some(trained_on) = model.trained_on().cloned() {
        // Nobody has these clips to score it on, and their list would be a third of its file.
        model.set_trained_on(models::Provenance { clips: Vec::new(), ..trained_on });
    }
    Ok((model, evaluation))
}
