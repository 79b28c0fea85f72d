//! Reads depth video, lists data sets, splits them and caches their prepared clips.
//!
//! ```
//! use datasets::Synthetic;
//!
//! // Or `Dataset::open("msr-action3d", &Default::default())?`.
//! let dataset = Synthetic { subjects: 3, takes: 1, seed: 0 }.dataset()?;
//! let split = dataset.split(None)?;
//! assert_eq!((split.train.len(), split.test.len()), (20, 10));
//!
//! let recipe = clips::Recipe { frames: 24, points: 128, stored_points: 512 };
//! let clip = split.test[0].source.prepare(&recipe)?;
//! assert_eq!(recipe.input(&clip).shape(), [24, 128, 3]);
//! # Ok::<(), datasets::Error>(())
//! ```

mod benchmark;
mod cache;
mod dataset;
mod error;
mod files;
mod formats;
mod listing;
mod scene;
mod source;
mod split;
mod synthetic;

pub use cache::{Cache, Stored};
pub use dataset::{Dataset, Entry, Part};
pub use error::{Error, Problem, Result};
pub use files::read_text;
pub use scene::SceneOptions;
pub use source::{Source, Summary};
pub use split::Split;
pub use synthetic::Synthetic;
