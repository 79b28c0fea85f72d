use crate::loader::{labels, prepare};
use crate::{Error, Observer, Progress, Result};
use clips::PreparedClip;
use datasets::{Cache, Entry, Split};
use models::{Model, Provenance};
use std::collections::HashSet;

/// How many clips a model labelled rightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// Clips labelled rightly.
    pub correct: usize,
    /// Clips scored.
    pub total: usize,
}

impl Score {
    /// From 0 to 1, or `None` if there were no clips.
    pub fn accuracy(&self) -> Option<f64> {
        (self.total > 0).then(|| self.correct as f64 / self.total as f64)
    }
}

/// Whether a model may be scored on subjects or clips that it was trained on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// That is an error.
    Refuse,
    /// The caller knows that the score will flatter it.
    Allow,
}

/// Scores every test clip of a split.
pub fn evaluate(
    model: &Model,
    split: &Split,
    cache: &Cache,
    overlap: Overlap,
    observer: Observer,
) -> Result<Score> {
    if split.test.is_empty() {
        return Err(Error::EmptySplit { split: split.name.clone(), purpose: "test on" });
    }
    labels(&split.test, model.classes())?;
    let trained_on = model.trained_on().filter(|_| overlap == Overlap::Refuse);
    trained_on.map_or(Ok(()), |trained_on| refuse_known_subjects(trained_on, split))?;
    let clips = prepare(&split.test, &model.config().input, cache, observer)?;
    trained_on.map_or(Ok(()), |trained_on| refuse_known_clips(trained_on, &split.test, &clips))?;
    score(model, &split.test, &clips, observer)
}

pub fn score(
    model: &Model,
    entries: &[Entry],
    clips: &[PreparedClip],
    observer: Observer,
) -> Result<Score> {
    let (mut correct, total) = (0, clips.len());
    for ((entry, clip), done) in entries.iter().zip(clips).zip(1..) {
        correct += usize::from(model.predict(clip)?.label == entry.label);
        observer(Progress::Scored { done, total });
    }
    Ok(Score { correct, total })
}

fn refuse_known_subjects(trained_on: &Provenance, split: &Split) -> Result<()> {
    let mut known = Entry::subjects(&split.test);
    known.retain(|subject| {
        trained_on.dataset == split.dataset && trained_on.subjects.contains(subject)
    });
    if trained_on.split == split.name {
        // The model's own split may put a subject on both sides by design.
        let on_both_sides = Entry::subjects(&split.train);
        known.retain(|subject| !on_both_sides.contains(subject));
    }
    match &known[..] {
        [] => Ok(()),
        [only] => Err(Error::TrainedOn(format!("test subject {only}"))),
        [most @ .., last] => {
            Err(Error::TrainedOn(format!("test subjects {} and {last}", most.join(", "))))
        }
    }
}

fn refuse_known_clips(
    trained_on: &Provenance,
    entries: &[Entry],
    clips: &[PreparedClip],
) -> Result<()> {
    let trained: HashSet<_> = trained_on.clips.iter().collect();
    let mut known =
        entries.iter().zip(clips).filter(|(_, clip)| trained.contains(&clip.fingerprint()));
    let Some((first, _)) = known.next() else { return Ok(()) };
    let (count, first) = (1 + known.count(), first.source.path().display());
    Err(Error::TrainedOn(format!("{count} of the test clips, such as {first}")))
}
