use recordings::Source;
use recordings::files::by_numbers;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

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

impl Entry {
    /// The different labels of some clips, in the order in which they first appear.
    pub fn labels<'a>(entries: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        distinct(entries.into_iter().map(|entry| &entry.label))
    }

    /// The different subjects of some clips, with numbers in order.
    pub fn subjects<'a>(entries: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let mut subjects = distinct(entries.into_iter().flat_map(|entry| &entry.subject));
        subjects.sort_by(|a, b| by_numbers(a, b));
        subjects
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).cloned().collect()
}
