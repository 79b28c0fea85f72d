use crate::benchmark::Benchmark;
use crate::{Result, SceneOptions, Source, listing};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::Path;

/// Labelled clips. Opening one lists them, and reads none.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) name: String,
    pub(crate) entries: Vec<Entry>,
    pub(crate) benchmark: Option<&'static Benchmark>,
}

/// One clip of a data set.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where its frames come from.
    pub source: Source,
    /// Its class.
    pub label: String,
    /// Who performs it, if that is known.
    pub subject: Option<String>,
    /// What the data set's own table says that it is for.
    pub part: Option<Part>,
}

/// What a clip is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// Trained on.
    Train,
    /// Scored after every epoch.
    Validation,
    /// Scored once, at the end.
    Test,
}

impl Dataset {
    /// Lists a folder that holds a `clips.csv`, a benchmark's files, a folder for each label,
    /// or a [prepared set](crate::PreparedSet).
    pub fn open(folder: impl AsRef<Path>, scene: &SceneOptions) -> Result<Self> {
        listing::list(folder.as_ref(), scene)
    }

    /// Whether `path` is laid out as a data set rather than as one clip.
    pub fn is_at(path: &Path) -> bool {
        listing::is_dataset(path)
    }

    /// A benchmark's name, the `name` in `dataset.toml`, or else `own`.
    ///
    /// Equal subject names mean one person only within data sets of one name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is NTU RGB+D, which is a hundred times the size of the other benchmarks.
    pub fn is_ntu(&self) -> bool {
        self.benchmark == Some(&crate::benchmark::NTU)
    }

    /// Every clip, in a fixed order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}

impl Entry {
    /// The different labels of some clips, in the order in which they first appear.
    pub fn labels<'a>(entries: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        distinct(entries.into_iter().map(|entry| &entry.label))
    }

    /// The different subjects of some clips, with numbers in order.
    pub fn subjects<'a>(entries: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let mut subjects = distinct(entries.into_iter().flat_map(|entry| &entry.subject));
        subjects.sort_by(|a, b| crate::files::by_numbers(a, b));
        subjects
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).cloned().collect()
}
