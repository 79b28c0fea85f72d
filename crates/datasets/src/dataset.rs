use crate::Entry;
use crate::benchmark::Benchmark;
use std::path::Path;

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

    /// Every clip, in a fixed order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}
