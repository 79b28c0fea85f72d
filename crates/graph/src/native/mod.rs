//! Runs graphs on the CPU, with no libtorch.
//!
//! Loading folds batch norms into the layers before them, packs the weights and gives each value a
//! place in a few buffers, which runs reuse. An input's result depends neither on the others in its
//! batch nor on the number of threads.
//!
//! Besides [`Device`], what is public here is for `graph-torch`, whose passes use the same product.

mod activation;
mod arithmetic;
#[cfg(target_arch = "x86_64")]
mod bf16;
mod engine;
mod format;
mod layers;
mod layout;
mod plan;
mod points;
mod pooled;
mod product;
mod runs;
mod sinks;
mod step;
mod threads;

pub use engine::Device;
pub use format::Processor;
pub(crate) use layers::{Affine, folded};
pub use points::without_padding;
pub use product::{Packed, Rows};
