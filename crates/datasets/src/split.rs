use crate::{Dataset, Entry, Error, Part, Result};
use recordings::ClipName;
use std::collections::{HashMap, HashSet};

/// A data set's clips, each in one part.
#[derive(Clone, Debug)]
pub struct Split {
    /// The data set's [name](Dataset::name).
    pub dataset: String,
    /// The split's own name.
    pub name: String,
    /// Clips to train on.
    pub train: Vec<Entry>,
    /// Clips to score after every epoch.
    pub validation: Vec<Entry>,
    /// Clips to score at the end.
    pub test: Vec<Entry>,
    /// How many clips of a benchmark's protocol are not in the folder.
    pub missing: usize,
}

/// A data set with no protocol of its own holds out one subject or clip in this many.
const HELD_OUT_EVERY: usize = 4;

impl Split {
    /// Fold `number` of `folds`, counted from 1: its test clips are some of this split's training
    /// clips. Subjects are left out whole where they are known.
    pub fn fold(&self, number: usize, folds: usize) -> Result<Self> {
        let subjects = Entry::subjects(&self.train);
        let most = if subjects.len() > 1 { subjects.len() } else { self.train.len() };
        if !(2..=most).contains(&folds) || !(1..=folds).contains(&number) {
            return Err(Error::Fold { number, folds, most, held_out: !self.test.is_empty() });
        }
        let subject =
            |entry: &Entry| subjects.iter().position(|s| Some(s) == entry.subject.as_ref());
        let places: Vec<_> = match subjects.len() {
            0 | 1 => places_in_class(&self.train),
            _ => self.train.iter().map(|entry| subject(entry).unwrap_or(0)).collect(),
        };
        let those = |left_out: bool| {
            let entries = self.train.iter().zip(&places);
            entries
                .filter(|(_, at)| (*at % folds + 1 == number) == left_out)
                .map(|e| e.0.clone())
                .collect()
        };
        let name = format!("{}, fold {number} of {folds}", self.name);
        let dataset = self.dataset.clone();
        Ok(Self {
            dataset,
            name,
            train: those(false),
            validation: Vec::new(),
            test: those(true),
            missing: 0,
        })
    }
}

/// How many entries of its own class come before each one.
fn places_in_class(entries: &[Entry]) -> Vec<usize> {
    let mut seen = HashMap::new();
    entries
        .iter()
        .map(|e| *seen.entry(&e.label).and_modify(|count| *count += 1).or_insert(0))
        .collect()
}

impl Dataset {
    /// The splits that this data set has. The first is its default.
    ///
    /// Besides a benchmark's protocols: `given` follows the table's `split` column, `subjects`
    /// holds out a quarter of the subjects, `clips` a quarter of each class, `all` tests on
    /// every clip and `none` trains on every clip.
    pub fn splits(&self) -> Vec<&'static str> {
        if let Some(benchmark) = self.benchmark {
            return benchmark
                .protocols
                .iter()
                .map(|protocol| protocol.name)
                .chain(["all", "none"])
                .collect();
        }
        let given = self.entries.iter().all(|entry| entry.part.is_some());
        let subjects = Entry::subjects(&self.entries).len() > 1;
        let offered = [
            ("given", given),
            ("subjects", subjects),
            ("clips", true),
            ("all", true),
            ("none", true),
        ];
        offered.into_iter().filter(|split| split.1).map(|split| split.0).collect()
    }

    /// Divides the clips by one of [`splits`](Self::splits), or by the default one.
    pub fn split(&self, name: Option<&str>) -> Result<Split> {
        let known = self.splits();
        let name = name.unwrap_or(known[0]);
        if !known.contains(&name) {
            return Err(Error::UnknownSplit { name: name.into(), known });
        }
        let protocols = self.benchmark.map_or(&[][..], |benchmark| benchmark.protocols);
        let (parts, missing) = match protocols.iter().find(|protocol| protocol.name == name) {
            Some(protocol) => {
                let names: Vec<_> =
                    self.entries.iter().map(|e| ClipName::of(e.source.path())).collect();
                let parts: Vec<_> =
                    names.iter().map(|name| (protocol.part)(name.as_ref()?)).collect();
                let last_setup = names.iter().flatten().map(|name| name.setup).max().unwrap_or(0);
                let missing =
                    (protocol.clips)(last_setup).saturating_sub(parts.iter().flatten().count());
                (parts, missing)
            }
            None => (self.own_parts(name).into_iter().map(Some).collect(), 0),
        };
        let those_for = |wanted: Part| {
            let entries =
                self.entries.iter().zip(&parts).filter(|(_, part)| **part == Some(wanted));
            entries.map(|(entry, _)| entry.clone()).collect()
        };
        Ok(Split {
            dataset: self.name.clone(),
            name: name.into(),
            train: those_for(Part::Train),
            validation: those_for(Part::Validation),
            test: those_for(Part::Test),
            missing,
        })
    }

    fn own_parts(&self, split: &str) -> Vec<Part> {
        match split {
            "given" => self.entries.iter().flat_map(|entry| entry.part).collect(),
            "subjects" => self.hold_out_subjects(),
            "clips" => {
                // The second of every four, so that a class always keeps a clip to train on.
                let part =
                    |place| if place % HELD_OUT_EVERY == 1 { Part::Test } else { Part::Train };
                places_in_class(&self.entries).into_iter().map(part).collect()
            }
            "none" => vec![Part::Train; self.entries.len()],
            _ => vec![Part::Test; self.entries.len()],
        }
    }

    fn hold_out_subjects(&self) -> Vec<Part> {
        let subjects = Entry::subjects(&self.entries);
        let held_out: HashSet<_> = subjects.iter().rev().step_by(HELD_OUT_EVERY).collect();
        let tests = |entry: &Entry| entry.subject.as_ref().is_some_and(|s| held_out.contains(s));
        self.entries.iter().map(|e| if tests(e) { Part::Test } else { Part::Train }).collect()
    }
}
