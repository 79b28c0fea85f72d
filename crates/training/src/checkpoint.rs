use crate::EpochMetrics;
use models::archive::Header;
use serde::{Deserialize, Serialize};

/// What a checkpoint holds besides the weights and the optimiser's state. Random draws and the
/// schedule follow from the place that it records.
#[derive(Deserialize, Serialize)]
pub struct Checkpoint {
    pub data: TrainingData,
    /// One entry for each finished epoch.
    pub history: Vec<EpochMetrics>,
    /// The finished steps of the next epoch.
    pub steps: usize,
    /// Their summed loss and right answers.
    pub tally: [f64; 2],
}

/// Enough to tell whether a resumed run sees the same data.
#[derive(PartialEq, Deserialize, Serialize)]
pub struct TrainingData {
    pub classes: Vec<String>,
    /// A hash of each clip's content, duration and label, in order.
    pub digest: u64,
    /// Steps an epoch, which can depend on the number of processes.
    pub batches: usize,
}

impl Header for Checkpoint {
    const FORMAT: &'static str = "checkpoint";
    const VERSION: u32 = 1;
}
