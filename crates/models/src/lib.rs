//! Action recognition models, their file, and a [`Recognizer`] that labels clips with them.
//!
//! ```
//! use models::clips::Clip;
//! use models::{Device, Recognizer};
//!
//! // A built-in model, a model file or a run folder.
//! let recognizer = Recognizer::open("pointmap-lite-utd", Device::Cpu)?;
//!
//! let clip: Clip = [[[0.0, 0.0, 2.0], [0.1, 1.7, 2.0]]; 30].into_iter().collect();
//! let prediction = recognizer.predict(&clip)?;
//! assert!(recognizer.model().classes().iter().any(|class| class == prediction.label));
//! # Ok::<(), models::Error>(())
//! ```

pub mod archive;
mod config;
mod device;
mod error;
mod live;
mod model;
mod networks;
mod presets;
mod provenance;
mod recognizer;
mod shipped;
mod size;

pub use clips;
pub use config::ModelConfig;
pub use device::{select_device, stage, upload};
pub use error::{Error, Result};
pub use live::{BACKGROUND_CLASS, Event, Happening, Live, LiveOptions};
pub use model::{MODEL_FILE, Model};
pub use networks::{
    Features, Fusion, Maps, NetworkConfig, PointMapNetConfig, SfcNetConfig, ThreeDvConfig,
};
pub use pointnet2::{Mode, with_bf16, with_tf32};
pub use presets::RECOMMENDED;
pub use provenance::Provenance;
pub use recognizer::{Prediction, Recognizer};
pub use shipped::shipped_names;
pub use tch::Device;
