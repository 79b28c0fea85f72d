//! What users say of a recording, in flags or in `dataset.toml`.

use crate::error::At;
use crate::files::read_text;
use crate::layout::DESCRIPTION;
use crate::{Columns, Problem, Result};
use clips::Channels;
use depth2cloud::{Direction, Up};
#[cfg(doc)]
use depth2cloud::{Plane, Room};
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// What the caller knows of a recording. It outranks the same keys in the data folder's
/// `dataset.toml`, then what a recording says itself, then `camera.json` and a benchmark's file name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneOptions {
    /// A preset's name, or a file: Open3D's JSON, or ROS's camera_info YAML.
    pub camera: Option<PathBuf>,
    /// Metres a depth value, or a unit of a cloud file.
    pub depth_unit: Option<f32>,
    /// Frames a second. It outranks timestamps and the clock, but lost frames stay gaps.
    pub fps: Option<f32>,
    /// See [`Room::up`].
    pub up: Option<Up>,
    /// See [`Room::forward`].
    pub forward: Option<Direction>,
    /// See [`Room::mirror`].
    pub mirror: Option<bool>,
    /// See [`Room::range`].
    pub range: Option<[f32; 2]>,
    /// The lowest x, y and z to keep, then the highest.
    #[serde(rename = "box")]
    pub bounds: Option<[f32; 6]>,
    /// See [`Room::floor`].
    pub floor: Option<FloorOption>,
    /// A depth clip of the empty room.
    pub background: Option<PathBuf>,
    /// See [`Room::min_area`].
    pub min_area: Option<f32>,
    /// See [`Room::bodies`].
    pub bodies: Option<usize>,
    /// Which of a bag's topics to read.
    pub topic: Option<String>,
    /// The values of each point that a new model takes. In an array they follow x, y and z.
    pub channels: Option<Channels>,
    /// Which columns hold what, where their names do not tell.
    pub columns: Option<Columns>,
}

/// A floor as users write it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "\"auto\" or the four numbers of a plane")]
pub enum FloorOption {
    /// Found in each clip's first frame.
    Auto,
    /// See [`Plane::new`].
    #[serde(untagged)]
    Plane([f32; 4]),
}

/// A data folder's `dataset.toml`.
#[derive(Default)]
pub struct Description {
    pub name: Option<String>,
    pub scene: SceneOptions,
}

impl Description {
    pub fn of(folder: &Path) -> Result<Self> {
        let path = folder.join(DESCRIPTION);
        if !path.exists() {
            return Ok(Self::default());
        }
        let read = |text: String| -> std::result::Result<_, toml::de::Error> {
            let mut table: toml::Table = text.parse()?;
            let name = table.remove("name").map(toml::Value::try_into).transpose()?;
            Ok(Self { name, scene: table.try_into()? })
        };
        read(read_text(&path)?)
            .map_err(|error| Problem::invalid(error.to_string().trim_end()))
            .at(&path)
    }
}
