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
//! let recipe = clips::Recipe::of_frames(24, 128);
//! let clip = split.test[0].source.prepare(recipe.storage())?;
//! assert_eq!(recipe.input(&clip, 0)?.shape(), [24, 128, 3]);
//! # Ok::<(), datasets::Error>(())
//! ```

mod benchmark;
mod cache;
mod converter;
mod dataset;
mod error;
mod feed;
mod files;
mod formats;
mod listing;
mod prepared;
mod reading;
mod recording;
mod row;
mod scene;
mod sketch;
mod source;
mod split;
mod synthetic;

pub use cache::{Cache, Stored};
pub use dataset::{Dataset, Entry, Part};
pub use error::{Error, Problem, Result};
pub use feed::{Feed, Seen, Stopper};
pub use files::{check_replaceable, read_text};
pub use formats::Frame;
pub use prepared::PreparedSet;
pub use reading::{Unreadable, read_each};
pub use row::Row;
pub use scene::{FloorOption, SceneOptions};
pub use source::{Source, Summary, Survey};
pub use split::Split;
pub use synthetic::Synthetic;
