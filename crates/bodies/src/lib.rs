//! Synthetic depth clips: an articulated body, seen through a noisy pinhole camera.
//!
//! ```
//! use bodies::{ACTIONS, Performance, Subject};
//! use rand::SeedableRng;
//!
//! let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(0);
//! let performance = Performance::random(Subject::random(rng), ACTIONS[0].1, rng);
//! let camera = depth2cloud::Camera::new([160, 120], [140.0; 2], [79.5, 59.5])?;
//! assert!(performance.render(camera).all(|frame| frame.iter().any(|&depth| depth > 0)));
//! # Ok::<(), depth2cloud::Error>(())
//! ```

mod actions;
mod body;
mod performance;
mod render;

pub use actions::{ACTIONS, Motion};
pub use performance::{Performance, Subject};
pub use render::UNIT;
