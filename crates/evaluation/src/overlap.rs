//! Keeps what a model was trained on out of its score.

use crate::{Error, Result};
use datasets::{Entry, Split, Stored};
use models::Provenance;
use std::collections::{HashMap, HashSet};

/// Whether a model may be scored on subjects or clips that it was trained on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// That is an error.
    Refuse,
    /// The caller knows that the score will flatter it.
    Allow,
}

impl Overlap {
    fn history(self, trained_on: Option<&Provenance>) -> impl Iterator<Item = &Provenance> {
        trained_on.filter(|_| self == Self::Refuse).into_iter().flat_map(Provenance::history)
    }

    /// Refuses test subjects that a model has been trained on.
    pub fn check_subjects(self, trained_on: Option<&Provenance>, split: &Split) -> Result<()> {
        // A model's own split may put a subject on both sides by design.
        let on_both_sides = Entry::subjects(&split.train);
        let mut known = Entry::subjects(&split.test);
        known.retain(|subject| {
            self.history(trained_on).any(|earlier| {
                let by_design = earlier.split == split.name && on_both_sides.contains(subject);
                earlier.dataset == split.dataset && earlier.subjects.contains(subject) && !by_design
            })
        });
        match &known[..] {
            [] => Ok(()),
            [only] => Err(Error::TrainedOn(format!("test subject {}", printable::name(only)))),
            [most @ .., last] => Err(Error::TrainedOn(format!(
                "test subjects {} and {}",
                printable::names(most),
                printable::name(last)
            ))),
        }
    }

    /// A model's own split is only as good as it would be for training.
    pub(crate) fn check_frames(self, trained_on: Option<&Provenance>, split: &Split) -> Result<()> {
        let mut history = self.history(trained_on);
        let own =
            history.any(|earlier| earlier.dataset == split.dataset && earlier.split == split.name);
        if own { refuse_shared_frames(split) } else { Ok(()) }
    }

    /// Refuses test clips that a model has been trained on.
    pub fn check_clips(
        self,
        trained_on: Option<&Provenance>,
        entries: &[Entry],
        clips: &[Stored],
    ) -> Result<()> {
        let trained: HashSet<_> =
            self.history(trained_on).flat_map(|earlier| &earlier.clips).collect();
        let mut known = fingerprinted(entries, clips).filter(|(print, _)| trained.contains(print));
        let Some((_, first)) = known.next() else { return Ok(()) };
        let (count, first) = (1 + known.count(), first.source.name());
        Err(Error::TrainedOn(format!("{count} of the test clips, such as {first}")))
    }
}

/// Refuses a held-out copy of one of the first `trained` clips, which would flatter the score.
pub fn refuse_duplicates(entries: &[Entry], clips: &[Stored], trained: usize) -> Result<()> {
    let mut all = fingerprinted(entries, clips);
    let trained: HashMap<_, _> = all.by_ref().take(trained).collect();
    let Some(pair) = all.find_map(|(print, entry)| Some([entry, *trained.get(&print)?])) else {
        return Ok(());
    };
    let [held_out, trained] = pair.map(|entry| entry.source.name());
    Err(Error::Duplicate { held_out, trained })
}

/// Refuses a held-out stretch of a recording that overlaps a training one.
pub fn refuse_shared_frames(split: &Split) -> Result<()> {
    let held_out = || split.validation.iter().chain(&split.test);
    if !split.train.iter().chain(held_out()).any(|e| e.source.row().is_some_and(|r| r.is_stretch()))
    {
        return Ok(());
    }
    let stretch = |entry: &Entry| {
        let (path, row) = (entry.source.path(), entry.source.row());
        let frames = row.map_or(0..usize::MAX, |row| row.start..row.end.unwrap_or(usize::MAX));
        (path.canonicalize().unwrap_or_else(|_| path.into()), frames)
    };
    // For each recording: by their starts, the training stretch that has reached farthest so far.
    let mut trained = HashMap::<_, Vec<_>>::new();
    for entry in &split.train {
        let (recording, frames) = stretch(entry);
        trained.entry(recording).or_default().push((frames.start, frames.end, entry));
    }
    for stretches in trained.values_mut() {
        stretches.sort_by_key(|stretch| stretch.0);
        for at in 1..stretches.len() {
            let (_, end, entry) = stretches[at - 1];
            if end > stretches[at].1 {
                stretches[at] = (stretches[at].0, end, entry);
            }
        }
    }
    let shared = |entry: &Entry| {
        let (recording, frames) = stretch(entry);
        let stretches = trained.get(&recording)?;
        let begun = stretches.partition_point(|stretch| stretch.0 < frames.end);
        let (_, end, other) = stretches[..begun].last()?;
        (*end > frames.start)
            .then(|| format!("{} with {}", entry.source.name(), other.source.name()))
    };
    let pairs: Vec<_> = held_out().filter_map(shared).collect();
    if pairs.is_empty() { Ok(()) } else { Err(Error::SharedFrames(pairs)) }
}

fn fingerprinted<'a>(
    entries: &'a [Entry],
    clips: &'a [Stored],
) -> impl Iterator<Item = (u64, &'a Entry)> {
    clips.iter().map(|clip| clip.measures().fingerprint).zip(entries)
}
