use crate::benchmark::Benchmark;
use crate::{Entry, Result, Split};
use clips::Storage;
use rayon::prelude::*;
use recordings::{Sensor, Source};
use std::path::Path;

/// Clips that are read to tell what sensor a data set comes from.
const PROBED: usize = 24;

/// Labelled clips. Opening one lists them, and reads none.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) name: String,
    pub(crate) entries: Vec<Entry>,
    pub(crate) benchmark: Option<&'static Benchmark>,
}

impl Dataset {
    /// Clips of your own choosing, such as [those in memory](crate::Source::of_clip).
    pub fn new(name: impl Into<String>, entries: Vec<Entry>) -> Self {
        Self { name: name.into(), entries, benchmark: None }
    }

    /// Whether `path` is laid out as a data set rather than as one clip.
    pub fn is_at(path: &Path) -> bool {
        recordings::layout::is_dataset(path)
    }

    /// A benchmark's name, the `name` in `dataset.toml`, or else `own`.
    ///
    /// Equal subject names mean one person only within data sets of one name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is NTU RGB+D, which is a hundred times the size of the other benchmarks.
    pub fn is_ntu(&self) -> bool {
        self.benchmark.is_some_and(Benchmark::is_ntu)
    }

    /// The same data set, with only a split's training clips.
    pub fn training_part(&self, split: &Split) -> Self {
        Self { name: self.name.clone(), entries: split.train.clone(), benchmark: self.benchmark }
    }

    /// What its sensor offers, by some clips from all over it. It is `None` for depth cameras.
    pub fn sensor(&self) -> Result<Option<Sensor>> {
        Ok(Sensor::of(&self.probed(PROBED))?)
    }

    /// Whether half of some clips [show a body](clips::PreparedClip::shows_a_body) in a storage that
    /// has joints. It passes over those that cannot be read.
    pub fn shows_bodies(&self, storage: Storage) -> bool {
        // Only a radar's returns are decluttered.
        if storage.sensing.declutter {
            return false;
        }
        let shows = |source: &Source| Some(source.prepare(storage).ok()?.shows_a_body());
        let shown: Vec<_> = self.probed(PROBED / 2).into_par_iter().filter_map(shows).collect();
        2 * shown.iter().filter(|&&body| body).count() >= shown.len()
    }

    fn probed(&self, count: usize) -> Vec<&Source> {
        let step = self.entries.len().div_ceil(count).max(1);
        self.entries.iter().step_by(step).map(|entry| &entry.source).collect()
    }

    /// Every clip, in a fixed order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}
