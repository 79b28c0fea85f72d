//! The body encoder, which finds a person's joints in one cloud. `weights/README.md` is its card.
//!
//! ```
//! use joints::{BodyEncoder, skeleton};
//!
//! let post: Vec<_> = (0..170).map(|cm| [0.1 * (cm as f32).sin(), cm as f32 / -100.0, 3.0]).collect();
//! let guess = BodyEncoder::built_in()?.guess(&post)?;
//! let joints = joints::follow(&[guess])[0];
//! assert!(joints[skeleton::HEAD][1] < joints[skeleton::PELVIS][1]);
//! # Ok::<(), joints::Error>(())
//! ```

mod encoder;
mod error;
mod guess;
pub mod network;
pub mod skeleton;

pub use encoder::{BodyEncoder, FEWEST_POINTS, input, is_body_sized};
pub use error::{Error, Result};
pub use guess::{Guess, follow};

/// `[x, y, z]` in metres: x right, y down, z forward.
pub type Point = [f32; 3];
/// In the order of [`skeleton::NAMES`].
pub type Joints = [Point; skeleton::JOINTS];
