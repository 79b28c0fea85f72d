//! Turns depth frames into point clouds in metres: x right, y down, z forward.
//!
//! ```
//! use depth2cloud::{Camera, Unprojector};
//!
//! let camera = Camera::new([2, 1], [500.0, 500.0], [0.0, 0.0])?;
//! let millimetres = Unprojector::new(camera, 0.001)?;
//! let cloud = millimetres.unproject(ndarray::array![[0u16, 2000]].view())?;
//! assert_eq!(cloud, [[0.004, 0.0, 2.0]]);
//! # Ok::<(), depth2cloud::Error>(())
//! ```
//!
//! A [`Foreground`] does the same for frames of a whole [`Room`], and keeps only the people in it.

mod background;
mod calibration;
mod camera;
mod components;
mod direction;
mod error;
mod foreground;
mod lens;
mod maps;
mod plane;
mod pose;
mod rays;
mod room;
mod unproject;
mod up;

pub use background::{Background, BackgroundLearner};
pub use calibration::Calibration;
pub use camera::{Camera, MAX_PIXELS};
pub use direction::Direction;
pub use error::{Error, Result};
pub use foreground::Foreground;
pub use lens::Lens;
pub use maps::DepthMaps;
pub use plane::Plane;
pub use room::{Floor, Room, retain};
pub use unproject::{Depth, Unprojector};
pub use up::Up;
pub use {nalgebra, ndarray};

/// `[x, y, z]` in metres.
pub type Point = [f32; 3];
