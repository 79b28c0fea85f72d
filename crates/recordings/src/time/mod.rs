//! When each frame was taken.

mod clock;
pub mod names;
pub mod units;

pub use clock::{Clock, Step};
