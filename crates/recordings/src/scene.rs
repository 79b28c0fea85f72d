//! Finds how a recording was made: its camera, unit, frame rate and room. None is ever guessed.

use crate::error::At;
use crate::files::{read_text, visible_entries};
use crate::formats::{Frame, Frames, Video};
use crate::layout::{CAMERA, DESCRIPTION, is_table};
use crate::{ClipName, Error, Problem, Result};
use depth2cloud::{BackgroundLearner, Calibration, Camera, Floor, Plane, Room, Unprojector, Up};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What the caller knows of a recording. It outranks the same keys in the data folder's
/// `dataset.toml`, then its `camera.json`, then a benchmark's file name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneOptions {
    /// A preset's name, or a file in Open3D's JSON format.
    pub camera: Option<PathBuf>,
    /// Metres a depth value, or a unit of a cloud file.
    pub depth_unit: Option<f32>,
    /// Frames a second. The default is 30.
    pub fps: Option<f32>,
    /// See [`Room::up`].
    pub up: Option<Up>,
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
struct Description {
    name: Option<String>,
    scene: SceneOptions,
}

impl Description {
    fn of(folder: &Path) -> Result<Self> {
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

/// How some recordings were made, as far as that is known before a clip's own name has its say.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) camera: Option<Camera>,
    /// Of depth values. A camera may bring it along.
    pub(crate) unit: Option<f32>,
    /// Of cloud files, which no camera speaks for.
    pub(crate) cloud_unit: Option<f32>,
    pub(crate) fps: Option<f32>,
    pub(crate) room: Room,
    pub(crate) background_path: Option<PathBuf>,
}

impl Scene {
    /// Depth from this camera, in `unit` metres, with nothing cut away.
    pub fn of_camera(camera: Camera, unit: f32) -> Self {
        Self { camera: Some(camera), unit: Some(unit), ..Self::default() }
    }

    /// Clouds in metres, at a frame rate.
    pub(crate) fn at_rate(fps: f32) -> Self {
        Self { fps: Some(fps), ..Self::default() }
    }

    /// The `name` in a data folder's `dataset.toml`.
    pub fn name_in(folder: &Path) -> Result<Option<String>> {
        Ok(Description::of(folder)?.name)
    }

    /// The clip of its empty room.
    pub fn background_path(&self) -> Option<&Path> {
        self.background_path.as_deref()
    }

    /// That of a data folder's clips.
    pub fn of_folder(folder: &Path, given: &SceneOptions) -> Result<Self> {
        let mut own = Description::of(folder)?.scene;
        own.camera = own.camera.or_else(|| folder.join(CAMERA).exists().then(|| CAMERA.into()));
        Self::of(given, own, folder)
    }

    pub(crate) fn of_options(given: &SceneOptions) -> Result<Self> {
        Self::of(given, SceneOptions::default(), "".as_ref())
    }

    /// Paths in `own` start from `folder`.
    fn of(given: &SceneOptions, own: SceneOptions, folder: &Path) -> Result<Self> {
        let mut scene =
            Self::default().or(given.camera.as_deref(), given.depth_unit, "".as_ref())?;
        if scene.camera.is_none() || scene.unit.is_none() {
            scene = scene.or(own.camera.as_deref(), own.depth_unit, folder)?;
        }
        scene.fps = given.fps.or(own.fps);
        if let Some(fps) = scene.fps.filter(|fps| !(0.1..=1e4).contains(fps)) {
            return Err(Error::Fps(fps));
        }
        if let Some(unit) = scene.cloud_unit.filter(|unit| !(unit.is_normal() && *unit > 0.0)) {
            return Err(depth2cloud::Error::Unit(unit).into());
        }
        scene.room = Room {
            up: given.up.or(own.up).unwrap_or_default(),
            range: given.range.or(own.range),
            bounds: given.bounds.or(own.bounds).map(bytemuck::cast),
            floor: match given.floor.or(own.floor) {
                Some(FloorOption::Plane(plane)) => Some(Floor::At(Plane::new(plane)?)),
                auto => auto.map(|_| Floor::Find),
            },
            background: None,
            min_area: given.min_area.or(own.min_area),
            bodies: given.bodies.or(own.bodies),
        };
        scene.room.validate()?;
        scene.background_path =
            given.background.clone().or(own.background.map(|path| folder.join(path)));
        if let Some(path) = &scene.background_path {
            scene.room.background = Some(Arc::new(scene.learn_background(path)?.finish()));
        }
        Ok(scene)
    }

    /// This scene, with its gaps filled from a benchmark's name if the clip or frame has one.
    pub(crate) fn for_clip(&self, clip: &Path) -> Result<Self> {
        let Some(ClipName { collection, .. }) = clip.ancestors().take(2).find_map(ClipName::of)
        else {
            return Ok(self.clone());
        };
        let (camera, fps) = collection.sensor();
        let scene = self.clone().or(Some(camera.as_ref()), None, "".as_ref())?;
        // MeteorNet's clouds of MSR Action3D keep the unit of its depth values.
        Ok(Self { cloud_unit: scene.unit, fps: scene.fps.or(Some(fps)), ..scene })
    }

    pub(crate) fn fps(&self) -> f32 {
        self.fps.unwrap_or(clips::USUAL_FPS)
    }

    pub(crate) fn unprojector(&self) -> std::result::Result<Unprojector, Problem> {
        match (self.camera, self.unit) {
            (Some(camera), Some(unit)) => Ok(Unprojector::new(camera, unit)?),
            (None, _) => Err(Problem::fixable(
                "its camera is not known",
                format!("give `camera`, or put a {CAMERA} in the data folder"),
            )),
            (_, None) => Err(Problem::fixable(
                "its depth unit is not known",
                format!(
                    "give `depth_unit` (0.001 for millimetres), or put depth_unit in {DESCRIPTION}"
                ),
            )),
        }
    }

    /// Fills what is still unknown from a weaker source.
    fn or(self, camera: Option<&Path>, unit: Option<f32>, folder: &Path) -> Result<Self> {
        let calibration = camera.map(|camera| calibration(camera, folder)).transpose()?;
        Ok(Self {
            camera: self.camera.or(calibration.map(|c| c.camera)),
            unit: self.unit.or(unit).or(calibration.and_then(|c| c.unit)),
            cloud_unit: self.cloud_unit.or(unit),
            ..self
        })
    }

    fn learn_background(&self, path: &Path) -> Result<BackgroundLearner> {
        let (video, scene) = (Video::at(path)?, self.for_clip(path)?);
        let mut learner = BackgroundLearner::new(scene.unprojector().at(path)?);
        video.read(path, &Frames::default(), scene.camera, &mut |frame| match frame {
            Frame::U16(depth) => Ok(learner.push(depth)?),
            Frame::F32(depth) => Ok(learner.push(depth)?),
            Frame::Points(_) => Err(depth2cloud::Error::BackgroundOfClouds.into()),
        })?;
        Ok(learner)
    }
}

/// The data folder that a lone clip lies in, if one describes a scene.
pub fn data_folder_around(clip: &Path) -> Result<Option<PathBuf>> {
    let clip = std::path::absolute(clip).at(clip)?;
    // Three levels up is `DIR/<label>/<clip>/<frame>`. Beyond, only a table can claim a clip.
    let levels = if Video::is_frame(&clip) { 3 } else { 2 };
    let has_table =
        |folder| visible_entries(folder).is_ok_and(|all| all.iter().any(|p| is_table(p)));
    let describes = |&(level, folder): &(usize, _)| {
        [DESCRIPTION, CAMERA].iter().any(|file| Path::join(folder, file).exists())
            && (level <= levels || has_table(folder))
    };
    Ok(clip.ancestors().enumerate().find(describes).map(|found| found.1.into()))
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
