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

    pub(crate) fn check_subjects(
        self,
        trained_on: Option<&Provenance>,
        split: &Split,
    ) -> Result<()> {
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
            [only] => Err(Error::TrainedOn(format!("test subject {only}"))),
            [most @ .., last] => {
                Err(Error::TrainedOn(format!("test subjects {} and {last}", most.join(", "))))
            }
        }
    }

    pub(crate) fn check_clips(
        self,
        trained_on: Option<&Provenance>,
        entries: &[Entry],
        clips: &[Stored],
    ) -> Result<()> {
        let trained: HashSet<_> =
            self.history(trained_on).flat_map(|earlier| &earlier.clips).collect();
        let mut known = fingerprinted(entries, clips).filter(|(print, _)| trained.contains(print));
        let Some((_, first)) = known.next() else { return Ok(()) };
        let (count, first) = (1 + known.count(), first.source.path().display());
        Err(Error::TrainedOn(format!("{count} of the test clips, such as {first}")))
    }
}

/// A held-out copy of one of the first `trained` clips would flatter the score.
pub fn refuse_duplicates(entries: &[Entry], clips: &[Stored], trained: usize) -> Result<()> {
    let mut all = fingerprinted(entries, clips);
    let trained: HashMap<_, _> = all.by_ref().take(trained).collect();
    let Some(pair) = all.find_map(|(print, entry)| Some([entry, *trained.get(&print)?])) else {
        return Ok(());
    };
    let [held_out, trained] = pair.map(|entry| entry.source.path().into());
    Err(Error::Duplicate { held_out, trained })
}

fn fingerprinted<'a>(
    entries: &'a [Entry],
    clips: &'a [Stored],
) -> impl Iterator<Item = (u64, &'a Entry)> {
    clips.iter().map(|clip| clip.measures().fingerprint).zip(entries)
}
