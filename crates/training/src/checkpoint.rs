use crate::EpochMetrics;
use models::archive::Header;
use serde::{Deserialize, Serialize};

/// What a checkpoint holds besides the weights and the optimiser's state.
#[derive(Deserialize, Serialize)]
pub struct Checkpoint {
    pub data: TrainingData,
    /// One entry for each finished epoch.
    pub history: Vec<EpochMetrics>,
}

/// Enough to tell whether a resumed run sees the same data.
#[derive(PartialEq, Deserialize, Serialize)]
pub struct TrainingData {
    pub classes: Vec<String>,
    pub fingerprints: Vec<u64>,
    pub labels: Vec<i64>,
}

impl Header for Checkpoint {
    const FORMAT: &'static str = "checkpoint";
    const VERSION: u32 = 1;
}
