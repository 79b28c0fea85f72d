//! PointMapNet's appearance and motion maps, which sum up a sequence of frame features.
//!
//! ```
//! use mixer::{InterFrame, MapKind, MixerConfig};
//! use tch::{Device, Kind, Tensor, nn::VarStore};
//!
//! let inter_frame = InterFrame::Mlp;
//! let config = MixerConfig { blocks: 1, inter_frame, inter_frame_width: 64, intra_frame_width: 128 };
//! let variables = VarStore::new(Device::Cpu);
//! let motion = config.init(&variables.root(), MapKind::Motion, 24, 256)?;
//!
//! let sequences = Tensor::rand([2, 24, 256], (Kind::Float, Device::Cpu));
//! assert_eq!(motion.forward(&sequences)?.size(), [2, 256]);
//! # Ok::<(), mixer::Error>(())
//! ```

mod block;
mod error;
mod linear;
mod map;

pub use error::{Error, Result};
pub use linear::Linear;
pub use map::{FeatureMap, InterFrame, MapKind, MixerConfig};
