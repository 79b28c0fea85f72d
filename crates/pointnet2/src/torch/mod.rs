//! What this crate needs of libtorch and tch does not offer.
#![allow(unsafe_code, reason = "foreign calls and borrowed tensor memory")]

mod autocast;
mod autograd;
mod buffer;
mod threads;

pub use autocast::with_bf16;
pub use autograd::with_backward;
pub use buffer::{Buffer, Shared};
pub use threads::{parallel_map, thread_count};
