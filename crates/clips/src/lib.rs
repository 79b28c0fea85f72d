//! Point cloud clips, and the recipe that turns one into a model's input.
//!
//! A [`Clip`] in metres is thinned and normalised once, into a [`PreparedClip`]. Inputs are then
//! drawn from that: always the same one for prediction, a fresh one each time in training.
//!
//! ```
//! use clips::{Clip, Recipe};
//!
//! let clip: Clip = [[[0.0, 0.0, 2.0], [0.0, 1.6, 2.0]]; 3].into_iter().collect();
//! let recipe = Recipe { frames: 24, points: 8, stored_points: 512 };
//! let input = recipe.input(&recipe.prepare(&clip)?);
//! assert_eq!(input.shape(), [24, 8, 3]);
//! assert_eq!(input[[0, 0, 1]].abs(), 0.5); // centred, in body heights
//! # Ok::<(), clips::Error>(())
//! ```

mod augment;
mod clip;
mod error;
mod normalise;
mod prepare;
mod recipe;
mod timeline;

pub use augment::Augmentation;
pub use clip::Clip;
pub use error::{Error, Result};
pub use prepare::{PreparedClip, Preparer};
pub use recipe::Recipe;

/// `[x, y, z]`: x right, y down, z forward.
pub type Point = [f32; 3];
