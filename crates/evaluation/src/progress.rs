use crate::Note;
use serde::{Deserialize, Serialize};

/// Hears of progress, sometimes from several threads at once.
pub type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

/// How far a job has come.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "`done` of `total` says it all")]
pub enum Progress {
    /// Clips that are ready.
    Prepared { done: usize, total: usize },
    /// Optimiser steps of the whole run.
    Stepped { done: usize, total: usize },
    /// An epoch is finished. Its checkpoint is on disk, unless a GPU has only just saved one.
    Epoch(EpochMetrics),
    /// Test clips that have been scored.
    Scored { done: usize, total: usize },
    /// Something to tell the user.
    Note(Note),
}

/// One line of a run's `metrics.jsonl`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct EpochMetrics {
    /// Counted from 1.
    pub epoch: usize,
    /// The mean over the epoch's clips.
    pub loss: f64,
    /// On the augmented clips, as they were trained on.
    pub train_accuracy: f64,
    /// Only if the split has validation clips.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_accuracy: Option<f64>,
    /// At the epoch's last step.
    pub learning_rate: f64,
}
