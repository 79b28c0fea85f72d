//! PointMapNet's appearance and motion maps, which sum up a sequence of frame features.
//!
//! It builds a [`graph`], which runs natively, or in a tch model through `graph-torch`.
//!
//! ```
//! use mixer::graph::{Backend, Device};
//! use mixer::{InterFrame, MapKind, MixerConfig};
//!
//! let inter_frame = InterFrame::Mlp;
//! let config = MixerConfig { blocks: 1, inter_frame, inter_frame_width: 64, intra_frame_width: 128 };
//! let graph = config.graph(MapKind::Motion, 24, 256)?;
//! let motion = Device::Cpu.load(&graph, &graph.first_weights(0))?;
//!
//! assert_eq!(motion.run(&[0.5; 24 * 256])?.len(), 256);
//! # Ok::<(), mixer::Error>(())
//! ```

mod block;
mod config;
mod error;
mod map;

pub use block::around;
pub use config::{InterFrame, MapKind, MixerConfig};
pub use error::{Error, Result};
pub use graph;
