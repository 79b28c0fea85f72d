//! Action recognition models, their file, and a [`Recognizer`] that labels clips with them.
//!
//! ```
//! use models::{Device, Model, ModelConfig, Recognizer};
//!
//! // An untrained model. `Recognizer::open("run/model.safetensors", Device::Cpu)?` opens a trained one.
//! let config = ModelConfig::preset("pointmapnet-small")?;
//! let model = Model::new(config, vec!["wave".into(), "bow".into()], 0, Device::Cpu)?;
//! let recognizer = Recognizer::new(model);
//!
//! let clip: clips::Clip = [[[0.0, 0.0, 2.0], [0.1, 1.7, 2.0]]; 30].into_iter().collect();
//! let prediction = recognizer.predict(&clip)?;
//! assert!(prediction.score >= 0.5 && ["wave", "bow"].contains(&prediction.label));
//! # Ok::<(), models::Error>(())
//! ```

pub mod archive;
mod config;
mod device;
mod error;
mod model;
mod networks;
mod presets;
mod provenance;
mod recognizer;

pub use config::ModelConfig;
pub use device::{select_device, upload};
pub use error::{Error, Result};
pub use model::{MODEL_FILE, Model};
pub use networks::{Features, Fusion, Maps, NetworkConfig, PointMapNetConfig, SfcNetConfig, ThreeDvConfig};
pub use pointnet2::{Mode, with_bf16};
pub use provenance::Provenance;
pub use recognizer::{Prediction, Recognizer};
pub use tch::Device;
