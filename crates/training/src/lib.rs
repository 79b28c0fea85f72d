//! Trains and evaluates models. Progress goes to a callback; nothing here prints.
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
mod by_class;
mod checkpoint;
#[cfg(feature = "mpi")]
mod cluster;
mod config;
mod epochs;
mod error;
mod evaluate;
mod export;
mod gpu;
mod job;
mod learner;
mod loader;
mod note;
mod overlap;
mod overrides;
mod prepare;
mod presets;
mod progress;
mod report;
mod run_folder;
mod schedule;
mod scoring;
mod team;
mod units;
mod verdict;

pub use balance::are_uneven;
pub use bench::{Timings, bench};
pub use by_class::ClassScore;
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub use config::{Precision, RunConfig, TrainingConfig};
pub use error::{Error, Result};
pub use evaluate::{Evaluation, Outcome, Score, evaluate};
pub use gpu::take_own_stream;
pub use job::Job;
pub use models::Device;
pub use note::Note;
pub use overlap::Overlap;
pub use prepare::prepare;
pub use progress::{EpochMetrics, Observer, Progress};
pub use run_folder::new_run_folder;
pub use team::{Alone, Team};
pub use units::MixedUnits;
