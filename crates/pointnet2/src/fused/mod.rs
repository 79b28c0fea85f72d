//! The shared MLP and its max-pool as one operation on the CPU.
//!
//! Groups go through the layers a tile at a time, in cache, and nothing is kept for a member.
//! Training-mode batch norm needs sums over the whole batch before a layer can be finished, so
//! each layer takes one more pass that recomputes the tiles, forward and again backward.
//!
//! - The first layer's share of the features is computed once a point, not once a member.
//! - A group's padding is one row with a weight.
//! - Products skip the zeros that a ReLU leaves.
//! - The last layer is pooled before its norm and ReLU, which are monotonic.
//! - That layer's gradient is sparse plus affine in its output. The affine part comes from the
//!   Gram matrix of its input, so the widest layer is never recomputed.

mod backward;
mod forward;
mod kernels;
mod matrix;
mod norm;
mod operation;
mod problem;
mod sparse;
#[cfg(test)]
mod tests;
mod tile;

pub use operation::{applies, pool};
