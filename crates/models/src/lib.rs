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

mod config;
mod error;
pub mod export;
mod model;
mod networks;
mod presets;
mod provenance;
mod recognizer;
mod shipped;
mod watching;

pub use archive;
pub use clips;
pub use config::{ModelConfig, batch};
pub use error::{Error, Result};
pub use graph::{self, Backend, Device};
pub use live::{BACKGROUND_CLASS, Event, Happening, LiveOptions};
pub use model::{MODEL_FILE, Model};
pub use networks::{
    BodyMapConfig, Fusion, Maps, NetworkConfig, PointMapNetConfig, SfcNetConfig, ThreeDvConfig,
    outputs,
};
pub use presets::{FOR_ANY_CLOUDS, RECOMMENDED};
pub use provenance::Provenance;
pub use recognizer::{Prediction, Recognizer};
pub use shipped::shipped_names;
pub use watching::Live;
