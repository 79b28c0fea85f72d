//! Synthetic depth clips: an articulated body, seen through a noisy pinhole camera.

mod actions;
mod body;
mod performance;
mod render;
mod set;

pub use performance::Performance;
pub use set::Synthetic;
