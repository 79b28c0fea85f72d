//! Sparse voxel grids, and what a moving body leaves in them.
//!
//! ```
//! use voxel::Occupancy;
//!
//! // One point stays put while the other moves right.
//! let frames = [[[0.0; 3], [1.0, 0.0, 0.0]], [[0.0; 3], [2.0, 0.0, 0.0]]];
//! let occupancy = Occupancy::from_corner(&frames, 0.5)?;
//! assert_eq!(occupancy.cells(), [[0, 0, 0], [2, 0, 0], [4, 0, 0]]);
//!
//! let intervals = occupancy.intervals();
//! assert_eq!(intervals[2].descriptor(), [0.5, 1.0, 1.0]);
//! assert!(intervals[0].is_key(0.75) && !intervals[2].is_key(0.75));
//! assert_eq!(occupancy.rank_pool(0..2), [0.0, -1.0, 1.0]);
//! # Ok::<(), voxel::Error>(())
//! ```

mod dense;
mod downsample;
mod error;
mod grid;
mod interval;
mod numbering;
mod occupancy;

pub use downsample::downsample;
pub use error::{Error, Result};
pub use grid::{Grid, REACH};
pub use interval::Interval;
pub use occupancy::Occupancy;

/// `[x, y, z]`.
pub type Point = [f32; 3];

/// A voxel's place, in cells from its grid's origin.
pub type Cell = [i32; 3];
