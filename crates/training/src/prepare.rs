//! From a data set's entries to stored clips and class numbers.

use crate::{Error, Observer, Progress, Result};
use clips::Recipe;
use datasets::{Cache, Entry, Stored};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Prepares clips on all threads, through the cache. The error is that of the first bad clip.
pub fn prepare(
    entries: &[Entry],
    recipe: &Recipe,
    cache: &Cache,
    observer: Observer,
) -> Result<Vec<Stored>> {
    let (done, first_bad) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let prepare_one = |(index, entry): (usize, &Entry)| {
        if index > first_bad.load(Ordering::Relaxed) {
            return None;
        }
        let clip = cache.prepare(&entry.source, recipe);
        if clip.is_err() {
            first_bad.fetch_min(index, Ordering::Relaxed);
        }
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        observer(Progress::Prepared { done, total: entries.len() });
        Some(clip)
    };
    let clips: Vec<_> = entries.par_iter().enumerate().filter_map(prepare_one).collect();
    Ok(clips.into_iter().collect::<datasets::Result<_>>()?)
}

/// Each entry's place among `classes`.
pub fn labels(entries: &[Entry], classes: &[String]) -> Result<Vec<i64>> {
    let places: HashMap<_, _> = classes.iter().zip(0..).collect();
    let unknown = |entry: &Entry| Error::UnknownLabel {
        clip: entry.source.path().into(),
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
