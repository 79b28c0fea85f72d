//! Finds the camera and depth unit of a recording. Neither is ever guessed.

use crate::benchmark::ClipName;
use crate::error::At;
use crate::files::read_text;
use crate::listing::TABLE;
use crate::{Problem, Result};
use depth2cloud::{Calibration, Unprojector};
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub const DESCRIPTION: &str = "dataset.toml";
pub const CAMERA: &str = "camera.json";

/// What the caller knows of a recording. It outranks the data folder's own files, which outrank
/// a benchmark's file name.
#[derive(Clone, Debug, Default)]
pub struct SceneOptions {
    /// A preset's name, or a file in Open3D's JSON format.
    pub camera: Option<PathBuf>,
    /// Metres a depth value.
    pub depth_unit: Option<f32>,
}

/// A data folder's `dataset.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub name: Option<String>,
    camera: Option<PathBuf>,
    depth_unit: Option<f32>,
}

impl Description {
    pub fn of(folder: &Path) -> Result<Self> {
        let path = folder.join(DESCRIPTION);
        if !path.exists() {
            return Ok(Self::default());
        }
        toml::from_str(&read_text(&path)?).map_err(Problem::invalid).at(&path)
    }
}

/// What is known so far, before a clip's own name has its say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    pub camera: Option<depth2cloud::Camera>,
    pub unit: Option<f32>,
}

impl Scene {
    pub fn of_folder(folder: &Path, options: &SceneOptions) -> Result<Self> {
        let given =
            Self::default().or(options.camera.as_deref(), options.depth_unit, "".as_ref())?;
        if given.camera.is_some() && given.unit.is_some() {
            return Ok(given);
        }
        let Description { camera, depth_unit, .. } = Description::of(folder)?;
        let beside = folder.join(CAMERA).exists().then(|| CAMERA.into());
        given.or(camera.or(beside).as_deref(), depth_unit, folder)
    }

    /// The scene of the data folder that a lone clip lies in.
    pub fn around(clip: &Path, options: &SceneOptions) -> Result<Self> {
        let clip = std::path::absolute(clip).at(clip)?;
        // Three levels up is `DIR/<label>/<clip>/<frame>`. Beyond, only a table can claim a clip.
        let levels = if crate::files::has_extension(&clip, "png") { 3 } else { 2 };
        let describes = |(level, folder): &(usize, &Path)| {
            (*level <= levels || folder.join(TABLE).exists())
                && [DESCRIPTION, CAMERA].iter().any(|file| folder.join(file).exists())
        };
        let folder = clip.ancestors().enumerate().find(describes).map_or(&*clip, |found| found.1);
        Self::of_folder(folder, options)
    }

    /// Fills what is still unknown from a weaker source.
    fn or(self, camera: Option<&Path>, unit: Option<f32>, folder: &Path) -> Result<Self> {
        let calibration = camera.map(|camera| calibration(camera, folder)).transpose()?;
        Ok(Self {
            camera: self.camera.or(calibration.map(|c| c.camera)),
            unit: self.unit.or(unit).or(calibration.and_then(|c| c.unit)),
        })
    }

    pub fn unprojector(self, clip: &Path) -> Result<Unprojector> {
        let preset = ClipName::of(clip).map(|name| Path::new(name.benchmark.camera));
        let problem = match self.or(preset, None, "".as_ref())? {
            Self { camera: Some(camera), unit: Some(unit) } => {
                return Ok(Unprojector::new(camera, unit)?);
            }
            Self { camera: None, .. } => Problem::fixable(
                "its camera is not known",
                format!("give --camera, or put a {CAMERA} in the data folder"),
            ),
            Self { unit: None, .. } => Problem::fixable(
                "its depth unit is not known",
                format!(
                    "give --depth-unit (0.001 for millimetres), or `depth_unit` in {DESCRIPTION}"
                ),
            ),
        };
        Err(problem.at(clip))
    }
}

fn calibration(camera: &Path, folder: &Path) -> Result<Calibration> {
    if let Some(preset) = camera.to_str().and_then(Calibration::preset) {
        return Ok(preset);
    }
    let path = folder.join(camera);
    if !path.exists() {
        let presets = Calibration::preset_names().collect::<Vec<_>>().join(", ");
        let help = format!("the presets are {presets}");
        return Err(Problem::fixable("no such camera preset or file", help).at(&path));
    }
    Calibration::from_open3d_json(&read_text(&path)?).at(&path)
}
