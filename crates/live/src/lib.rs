//! Turns a stream of frames into timed events: it finds the movements, and asks a [`Scorer`] what
//! each one is. `models::Live` is this with a trained model.
//!
//! ```
//! use live::clips::Recipe;
//! use live::{Happening, Live, Scorer};
//!
//! /// Takes every movement for a walk.
//! #[derive(Clone)]
//! struct Walks(Recipe, [String; 2]);
//!
//! impl Scorer for Walks {
//!     type Error = live::Error;
//!     fn recipe(&self) -> &Recipe { &self.0 }
//!     fn classes(&self) -> &[String] { &self.1 }
//!     fn scores(&self, _: &[ndarray::Array3<f32>]) -> Result<Vec<f32>, live::Error> {
//!         Ok(vec![0.9, 0.1])
//!     }
//! }
//!
//! let walks = Walks(Recipe::of_frames(8, 4), ["walk".into(), "fall".into()]);
//! let mut live = Live::<Walks>::new(walks, Default::default());
//! for frame in 0..45 {
//!     let x = 0.05 * frame as f32;
//!     live.push(f64::from(frame) / 30.0, &[[x, 0.0, 3.0], [x, 0.02, 3.0]])?;
//! }
//! assert_eq!(live.finish()?.unwrap().what, Happening::Action("walk".into()));
//! # Ok::<(), live::Error>(())
//! ```

mod error;
mod event;
mod live;
mod motion;
mod scorer;

pub use clips;
pub use error::Error;
pub use event::{Event, Happening};
pub use live::{BACKGROUND_CLASS, Live, LiveOptions};
pub use scorer::{Scorer, likeliest};
