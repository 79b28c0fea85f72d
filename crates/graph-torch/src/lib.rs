//! Runs a [`graph::Graph`] on tch: to train it, to use a GPU, or as a part of your own tch model.
//!
//! Each pooled MLP runs as one fused operation, forward and backward, on the CPU and on CUDA. On
//! the CPU it never stores a `[groups, neighbours, channels]` tensor.
//!
//! ```
//! use graph_torch::{Mode, Network};
//! use pointnet2::{EncoderConfig, Grouping, LevelConfig};
//! use tch::{Device, Kind, Tensor, nn, nn::Module};
//!
//! let level = LevelConfig { centroids: 32, radius: 0.3, neighbours: 16, widths: vec![32, 64] };
//! let config =
//!     EncoderConfig { grouping: Grouping::KnnWithin, levels: vec![level], widths: vec![128, 256] };
//! let graph = config.graph(256, 3)?;
//!
//! // Our PointNet++ and a layer of your own, in one store of variables.
//! let variables = nn::VarStore::new(Device::Cpu);
//! let encoder = Network::new(&variables.root(), &graph, &graph.first_weights(0))?;
//! let classifier = nn::linear(variables.root() / "classifier", 256, 10, Default::default());
//!
//! let clouds = Tensor::rand([8, 256, 3], (Kind::Float, Device::Cpu));
//! let scores = classifier.forward(&encoder.forward(&clouds, Mode::Train)?);
//! scores.sum(Kind::Float).backward();
//! assert!(variables.trainable_variables().iter().all(|variable| variable.grad().defined()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod batch_norm;
mod custom;
mod dense;
mod device;
mod error;
mod fused;
mod network;
mod operations;
mod shared_mlp;
mod tensors;
mod torch;

pub use backend::Torch;
pub use batch_norm::Mode;
pub use custom::CustomOperations;
pub use device::{select_device, stage, upload};
pub use error::{Error, Result};
pub use network::Network;
pub use tensors::{Tensors, restore, tensor_of, weights_of};
pub use torch::{with_bf16, with_tf32};

use dense::Dense;
