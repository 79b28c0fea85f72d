//! From a recording's bytes to upright points in metres: file formats, live feeds, and the scene.
//!
//! ```
//! use recordings::{SceneOptions, Source};
//!
//! let folder = tempfile::tempdir()?;
//! recordings::write_png(&folder.path().join("1.png"), [320, 240], &[2000; 320 * 240])?;
//!
//! let scene = SceneOptions { camera: Some("utd".into()), ..Default::default() };
//! let clip = Source::open(folder.path(), &scene)?.read()?;
//! assert_eq!(clip.frames[0][0][2], 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera_file;
mod columns;
mod converter;
mod error;
mod feed;
pub mod files;
mod foreground;
mod formats;
pub mod layout;
mod made;
mod names;
pub mod ntu;
mod options;
mod recording;
mod row;
mod scene;
mod sensor;
mod sketch;
mod source;
mod summary;
mod time;

pub use columns::Columns;
pub use error::{At, Error, Problem, Result};
pub use feed::{Feed, Seen, Stopper};
pub use formats::png::write as write_png;
pub use formats::{Capture, Frame, Frames, Visit};
pub use made::MadeFrames;
pub use names::{ClipName, Collection};
pub use options::{FloorOption, SceneOptions};
pub use recording::Recording;
pub use row::Row;
pub use scene::Scene;
pub use sensor::Sensor;
pub use source::Source;
pub use summary::{Summary, Survey};
pub use time::Step;
pub use time::units::seconds_of;
