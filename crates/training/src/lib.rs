//! Trains models. Progress goes to a callback; nothing here prints.
//!
//! ```
//! use datasets::{Cache, Synthetic};
//! use training::{Job, RunConfig};
//!
//! let mut config = RunConfig::preset("pointmapnet-small")?;
//! config.set("training.epochs=1")?;
//! let split = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?.split(None)?;
//! let folder = tempfile::tempdir()?;
//!
//! let job = Job { cache: Cache::none(), ..Job::new(config, split) };
//! let score = job.train(folder.path(), &|_progress| {})?;
//! assert_eq!(score.total, 10);
//! assert!(folder.path().join("model.safetensors").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adamw;
mod balance;
mod bench;
mod checkpoint;
#[cfg(feature = "mpi")]
mod cluster;
mod epochs;
mod error;
mod gpu;
mod job;
mod learner;
mod loader;
mod mixing;
mod pretraining;
mod report;
mod run_folder;
mod schedule;
mod verdict;

pub use bench::{Timings, bench};
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub use error::{Error, Result};
pub use evaluation::{
    Alone, ClassScore, EpochMetrics, Evaluation, MixedUnits, Note, Observer, Outcome, Overlap,
    Progress, Score, Team, evaluate, prepare,
};
pub use gpu::take_own_stream;
pub use graph_torch::CustomOperations;
pub use job::Job;
pub use pretraining::{Pretrained, Pretraining, train_everyday};
pub use run_config::{Precision, RunConfig, TrainingConfig};
pub use run_folder::new_run_folder;
pub use tch::Device;
