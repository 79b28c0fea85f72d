//! Everything that decides a training run's result but its data: presets, files and single changes.
//!
//! ```
//! let mut config = run_config::RunConfig::preset("pointmap-lite")?;
//! config.set("training.epochs=10")?;
//! assert!(config.to_toml()?.contains("epochs = 10"));
//! # Ok::<(), run_config::Error>(())
//! ```

mod config;
mod error;
mod overrides;
mod presets;
mod radar;

pub use config::{Precision, RunConfig, TrainingConfig};
pub use error::{Error, Result};
