//! Exact, fast farthest point sampling and neighbour search for 3D point clouds.
//!
//! ```
//! let cloud = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [10.0, 0.0, 0.0]];
//! assert_eq!(pointops::farthest_point_sample(&cloud, 3)?, [0, 3, 2]);
//!
//! let near = pointops::knn_within(&cloud, &[[1.9, 0.0, 0.0]], 1.0, 8)?;
//! assert_eq!(near.row(0), [2, 1]);
//! # Ok::<(), pointops::Error>(())
//! ```
//!
//! # The contract
//! Every path gives the same indices, whatever the processor or thread count.
//! - Squared distance is `dx*dx + dy*dy + dz*dz` in `f32`, unfused. Ties go to the lowest index.
//! - A radius is a true radius. Squared distances are compared with `radius * radius`.
//! - Non-finite input is an error that names the point.

pub mod batch;
mod check;
mod error;
mod features;
mod neighbours;
pub mod ragged;
#[cfg(test)]
mod reference;
mod sample;
mod search;
mod shortlist;
#[cfg(test)]
mod strategies;
#[cfg(feature = "tch")]
pub mod tensor;
mod tree;

pub use error::{Error, Result};
pub use features::{gather, interpolate};
pub use ndarray;
pub use neighbours::Neighbours;
pub use sample::{farthest_point_sample, farthest_point_sample_from};
pub use search::{Index, ball_query, knn, knn_within};

/// `[x, y, z]`.
pub type Point = [f32; 3];
