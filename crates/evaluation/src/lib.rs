//! Scores a model on a data set's test clips. Progress goes to a callback; nothing here prints.
//!
//! ```
//! use datasets::{Cache, Entry, Synthetic};
//! use evaluation::{Overlap, evaluate};
//! use models::{Device, Model, ModelConfig};
//!
//! let split = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?.split(None)?;
//! let classes = Entry::labels(&split.train);
//! let model = Model::new(ModelConfig::preset("pointmap-lite")?, classes, 0, Device::Cpu)?;
//!
//! let evaluation = evaluate(&model, &split, &Cache::none(), Overlap::Refuse, 0, &|_progress| {})?;
//! assert_eq!(evaluation.score().total, 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by_class;
mod error;
mod evaluate;
mod export;
mod note;
mod outcomes;
mod overlap;
mod prepare;
mod progress;
mod scoring;
mod team;
mod timing;
mod units;

pub use by_class::{ClassScore, are_uneven};
pub use error::{Error, Result};
pub use evaluate::evaluate;
pub use note::Note;
pub use outcomes::{Evaluation, Outcome, Score};
pub use overlap::{Overlap, refuse_duplicates, refuse_shared_frames};
pub use prepare::{labels, percentiles, prepare};
pub use progress::{EpochMetrics, Observer, Progress};
pub use scoring::{ahead, score};
pub use team::{Alone, Team};
pub use timing::{median_time, synthetic_clips, time_labelling};
pub use units::MixedUnits;
