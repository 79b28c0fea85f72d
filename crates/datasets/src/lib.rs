//! Lists data sets, splits them and caches their prepared clips. [`recordings`] reads the clips.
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
mod captures;
mod dataset;
mod entry;
mod error;
mod everyday;
mod listing;
mod prepared;
mod reading;
mod split;
mod synthetic;

pub use bodies::Motion;
pub use cache::{Cache, Stored};
pub use captures::{held_out, read_captures};
pub use dataset::Dataset;
pub use entry::{Entry, Part};
pub use error::{Error, Result};
pub use everyday::everyday;
pub use prepared::PreparedSet;
pub use reading::{Unreadable, read_each};
pub use recordings::{self, Feed, FloorOption, Frame, Problem, Row, SceneOptions, Source};
pub use split::Split;
pub use synthetic::Synthetic;
