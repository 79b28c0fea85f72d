//! The PointNet++ encoder: set abstraction levels, then a PointNet over what is left.
//!
//! It builds a [`graph`], which runs natively, or in a tch model through `graph-torch`.
//!
//! ```
//! use pointnet2::graph::{Backend, Device};
//! use pointnet2::{EncoderConfig, Grouping, LevelConfig};
//!
//! let level = LevelConfig { centroids: 32, radius: 0.3, neighbours: 16, widths: vec![32, 64] };
//! let config =
//!     EncoderConfig { grouping: Grouping::KnnWithin, levels: vec![level], widths: vec![128, 256] };
//! let graph = config.graph(100, 3)?;
//! let encoder = Device::Cpu.load(&graph, &graph.first_weights(0))?;
//!
//! let cloud: Vec<_> = (0..300).map(|number| (number as f32).sin()).collect();
//! assert_eq!(encoder.run(&cloud)?.len(), 256);
//! # Ok::<(), pointnet2::Error>(())
//! ```

mod config;
mod encoder;
mod error;

pub use config::{EncoderConfig, LevelConfig};
pub use error::{Error, Result};
pub use graph::{self, Grouping};
