//! What this crate needs of libtorch and tch does not offer.
#![allow(unsafe_code, reason = "foreign calls and borrowed tensor memory")]

mod autograd;
mod buffer;
mod precision;

pub use autograd::with_backward;
pub use buffer::{Buffer, Shared};
pub use pointops::tensor::threads::{parallel_map, thread_count};
pub use precision::{with_bf16, with_tf32};
