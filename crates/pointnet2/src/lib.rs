//! The PointNet++ encoder on tch: set abstraction levels, then a PointNet over what is left.
//!
//! Each shared MLP and its max-pool run as one fused operation, forward and backward, on the CPU
//! and on CUDA. On the CPU it never stores a `[groups, neighbours, channels]` tensor.
//!
//! ```
//! use pointnet2::{EncoderConfig, Grouping, LevelConfig, Mode};
//! use tch::{Device, Kind, Tensor, nn::VarStore};
//!
//! let level = LevelConfig { centroids: 32, radius: 0.3, neighbours: 16, widths: vec![32, 64] };
//! let config =
//!     EncoderConfig { grouping: Grouping::KnnWithin, levels: vec![level], widths: vec![128, 256] };
//! let variables = VarStore::new(Device::Cpu);
//! let encoder = config.init(&variables.root(), 0)?;
//!
//! let clouds = Tensor::rand([8, 256, 3], (Kind::Float, Device::Cpu));
//! assert_eq!(encoder.forward(&clouds, None, Mode::Train)?.size(), [8, 256]);
//! # Ok::<(), pointnet2::Error>(())
//! ```

mod batch_norm;
mod config;
mod dense;
mod encoder;
mod error;
mod fused;
mod set_abstraction;
mod shared_mlp;
mod torch;

pub use batch_norm::{BatchNorm, Mode};
pub use config::{EncoderConfig, Grouping, LevelConfig};
pub use dense::Dense;
pub use encoder::Encoder;
pub use error::{Error, Result};
pub use torch::{with_bf16, with_tf32};
