//! Trains and evaluates models. Progress goes to a callback; nothing here prints.
//!
//! ```
//! use datasets::{Cache, Synthetic};
//! use training::{Device, Job, RunConfig};
//!
//! let mut config = RunConfig::preset("pointmapnet-small")?;
//! config.set("training.epochs=1")?;
//! let split = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?.split(None)?;
//! let folder = tempfile::tempdir()?;
//!
//! let job = Job { config, split, cache: Cache::none(), device: Device::Cpu, resume: false };
//! let score = job.train(folder.path(), &|_progress| {})?;
//! assert_eq!(score.total, 10);
//! assert!(folder.path().join("model.safetensors").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adamw;
mod bench;
mod checkpoint;
mod config;
mod error;
mod evaluate;
mod job;
mod learner;
mod loader;
mod overrides;
mod presets;
mod progress;
mod run_folder;
mod schedule;

pub use bench::{Timings, bench};
pub use config::{RunConfig, TrainingConfig};
pub use error::{Error, Result};
pub use evaluate::{Overlap, Score, evaluate};
pub use job::Job;
pub use loader::prepare;
pub use models::Device;
pub use progress::{EpochMetrics, Observer, Progress};
pub use run_folder::new_run_folder;
