//! Point cloud clips, and the recipes that turn one into a model's input.
//!
//! A [`Clip`] in metres is thinned once, into a compact [`PreparedClip`]. Inputs are then drawn
//! from that: always the same ones for prediction, a fresh one each time in training.
//!
//! ```
//! use clips::{Clip, Recipe};
//!
//! let clip: Clip = [[[0.0, 0.0, 2.0], [0.0, 1.6, 2.0]]; 3].into_iter().collect();
//! let recipe = Recipe::of_frames(24, 8);
//! let input = recipe.input(&recipe.prepare(&clip)?, 0)?;
//! assert_eq!(input.shape(), [24, 8, 3]);
//! assert_eq!(input[[0, 0, 1]].abs(), 0.5); // centred, in body heights
//! # Ok::<(), clips::Error>(())
//! ```

mod augment;
mod channels;
mod clip;
mod cloud;
mod clutter;
mod encoding;
mod error;
mod extent;
mod forms;
mod likeness;
mod manner;
mod packed;
mod prepare;
mod recipe;
mod sensing;
mod sides;
mod storage;
mod take;
mod timeline;
mod timing;
mod track;
mod wild;

pub use augment::Augmentation;
pub use channels::{Channels, VELOCITY_NAMES, plain_name};
pub use clip::{Clip, USUAL_FPS};
pub use cloud::{Cloud, OwnedCloud};
pub use clutter::STILL;
pub use error::{Error, Result};
pub use extent::{Centre, Scale, USUAL_HEIGHT, longest_side};
pub use forms::{BodyForm, Fine, Form, FrameForm, Frequency, RankForm, StreamForm, Voxels};
pub use joints;
pub use prepare::{Measures, PreparedClip};
pub use recipe::Recipe;
pub use sensing::{Origin, Recorded, Sensing};
pub use sides::mirror_classes;
pub use storage::{Kept, Storage, ThinFrame, Thinning};
pub use timing::Timing;
pub use wild::has_wild_points;

/// `[x, y, z]`: x right, y down, z forward.
pub type Point = [f32; 3];
