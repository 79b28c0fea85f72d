//! Procedural bodies that perform motion capture, or ten built-in actions, before a depth camera.
//!
//! ```
//! use bodies::{Motion, Performance, Subject};
//! use rand::SeedableRng;
//!
//! let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(0);
//! // Or `Motion::from_bvh(&text)?`.
//! let (_name, motion) = &Motion::actions()[0];
//! let performance = Performance::random(Subject::random(rng), motion, rng);
//! let camera = depth2cloud::Camera::new([160, 120], [140.0; 2], [79.5, 59.5])?;
//! assert!(performance.render(camera).all(|frame| frame.iter().any(|&depth| depth > 0)));
//! # Ok::<(), depth2cloud::Error>(())
//! ```

mod actions;
mod body;
mod bvh;
mod error;
mod everyday;
mod footage;
mod motion;
mod performance;
mod pose;
mod render;
mod repertoire;
mod rig;
mod snapshot;
mod stance;
mod view;

pub use error::Error;
pub use everyday::{Activity, Everyday};
pub use footage::FILM_FPS;
pub use motion::Motion;
pub use performance::{Performance, Subject};
pub use render::UNIT;
pub use repertoire::Repertoire;
pub use snapshot::Snapshot;
