//! What training does only on a GPU.

mod replays;
mod shim;

pub use replays::Replays;
pub use shim::{peak_bytes, take_own_stream};
