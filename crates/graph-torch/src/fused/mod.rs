//! The shared MLP and its max-pool as one operation, on the CPU or on a GPU.
//!
//! On both, the first layer's share of the features is computed once a point, not once a member,
//! and the last layer is pooled before its norm and ReLU, which are monotonic.

mod cpu;
mod cuda;
mod operation;
#[cfg(test)]
mod tests;

pub use operation::{Backend, pool};
