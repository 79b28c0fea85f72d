//! Reads all clips of a data set, so that the user hears of every bad one at once.

use crate::Entry;
use rayon::prelude::*;
use recordings::{Error, Result, Row, Source};
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

/// If this many clips fail alike, the cause is no clip's own, and the others are not tried.
const TRIAL: usize = 32;

/// Clips that could not be read, each with its row and the reason.
#[derive(Debug, Default)]
pub struct Unreadable {
    /// In the data set's order.
    pub clips: Vec<(Option<Row>, Error)>,
    /// Whether all that were tried failed for one reason.
    alike: bool,
}

/// `read` of each entry's source, on all threads: `None` for those that are unreadable.
/// `progress` is told how many are done.
pub fn read_each<T: Send>(
    entries: &[Entry],
    read: impl Fn(&Source) -> Result<T> + Sync,
    progress: impl Fn(usize) + Sync,
) -> (Vec<Option<T>>, Unreadable) {
    let done = AtomicUsize::new(0);
    let read = |entry: &Entry| {
        let result = read(&entry.source);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1);
        result
    };
    // From all over the data set, since one folder's clips may well be bad together.
    let step = entries.len().div_ceil(TRIAL).max(1);
    let trial: Vec<_> = entries.par_iter().step_by(step).map(read).collect();
    let reasons = trial.iter().map(|result| result.as_ref().err().map(reason));
    let reasons: Option<Vec<_>> = reasons.collect();
    let alike = reasons.is_some_and(|all| all.len() > 1 && all.iter().all(|one| *one == all[0]));
    let untried = |(index, entry): (usize, _)| (!alike && index % step > 0).then(|| read(entry));
    let mut results: Vec<_> = entries.par_iter().enumerate().map(untried).collect();
    results.iter_mut().step_by(step).zip(trial).for_each(|(slot, result)| *slot = Some(result));

    let mut unreadable = Unreadable { clips: Vec::new(), alike };
    let sort = |(entry, result): (&Entry, Option<Result<T>>)| {
        result?.map_err(|error| unreadable.clips.push((entry.source.row(), error))).ok()
    };
    (entries.iter().zip(results).map(sort).collect(), unreadable)
}

fn reason(error: &Error) -> String {
    if let Error::File { problem, .. } = error { problem.to_string() } else { error.to_string() }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message = |(row, error): &(Option<Row>, Error)| match (row, error) {
            (Some(row), Error::File { path, problem }) if row.is_stretch() => {
                format!("{}: {problem}", Row::name(Some(*row), path))
            }
            (Some(row), error) => {
                format!("line {} of {}: {error}", row.line, recordings::layout::TABLE)
            }
            (None, error) => error.to_string(),
        };
        match &self.clips[..] {
            [only] => return formatter.write_str(&message(only)),
            [first, ..] if self.alike => {
                return write!(formatter, "no clip can be read: {}", message(first));
            }
            all => write!(formatter, "{} clips cannot be read:", all.len())?,
        }
        let mut helps = Vec::new();
        for message in self.clips.iter().map(message) {
            let (what, help) = message.split_once('\n').unwrap_or((&message, ""));
            write!(formatter, "\n  {what}")?;
            if !help.is_empty() && !helps.iter().any(|known| known == help) {
                helps.push(help.to_owned());
            }
        }
        helps.iter().try_for_each(|help| write!(formatter, "\n{help}"))
    }
}
