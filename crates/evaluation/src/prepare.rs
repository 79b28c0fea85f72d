//! From a data set's entries to stored clips and class numbers.

use crate::{Error, Observer, Progress, Result};
use clips::Recipe;
use datasets::{Cache, Entry, Stored, read_each};
use std::collections::HashMap;

/// Prepares clips on all threads, through the cache. The error lists every bad clip.
pub fn prepare(
    entries: &[Entry],
    recipe: &Recipe,
    cache: &Cache,
    observer: Observer,
) -> Result<Vec<Stored>> {
    recipe.validate()?;
    let progress = |done| observer(Progress::Prepared { done, total: entries.len() });
    let (clips, unreadable) = read_each(entries, |source| cache.prepare(source, recipe), progress);
    let clips: Option<_> = clips.into_iter().collect();
    Ok(clips.ok_or(datasets::Error::Unreadable(unreadable))?)
}

/// Each entry's place among `classes`.
pub fn labels(entries: &[Entry], classes: &[String]) -> Result<Vec<i64>> {
    let places: HashMap<_, _> = classes.iter().zip(0..).collect();
    let unknown = |entry: &Entry| Error::UnknownLabel {
        clip: entry.source.name(),
        label: entry.label.clone(),
        classes: classes.into(),
    };
    let place = |entry: &Entry| places.get(&entry.label).copied().ok_or_else(|| unknown(entry));
    entries.iter().map(place).collect()
}

/// The 5th, 50th and 95th percentile of something about the clips. There is at least one.
pub fn percentiles(clips: &[Stored], value: impl Fn(clips::Measures) -> f32) -> [f32; 3] {
    let mut values: Vec<_> = clips.iter().map(|clip| value(clip.measures())).collect();
    values.sort_by(f32::total_cmp);
    [5, 50, 95].map(|percent| values[values.len() * percent / 100])
}
