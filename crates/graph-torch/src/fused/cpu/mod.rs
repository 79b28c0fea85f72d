//! The fused operation on the CPU.
//!
//! Groups go through the layers a tile at a time, in cache, and nothing is kept for a member.
//! Training-mode batch norm needs sums over the whole batch before a layer can be finished, so
//! each layer takes one more pass that recomputes the tiles, forward and again backward.
//!
//! - A group's padding is one row with a weight.
//! - Products skip the zeros that a ReLU leaves.
//! - The last layer's gradient is sparse plus affine in its output. The affine part comes from the
//!   Gram matrix of its input, so the widest layer is never recomputed.

mod backward;
mod forward;
mod kernels;
pub mod level;
mod matrix;
mod norm;
mod operation;
mod problem;
mod sparse;
mod tile;

pub use matrix::LANES;
pub use operation::pool;
