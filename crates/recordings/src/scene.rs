//! Finds how a recording was made: its camera, unit, frame rate and room. None is ever guessed.

use crate::camera_file::calibration;
use crate::error::At;
use crate::files::visible_entries;
use crate::formats::{Capture, Frame, Frames, Video, kinds};
use crate::layout::{CAMERA, DESCRIPTION, is_table};
use crate::options::Description;
use crate::time::Clock;
use crate::{ClipName, Columns, Error, FloorOption, Problem, Result, SceneOptions};
use clips::{Channels, Sensing};
use depth2cloud::{BackgroundLearner, Camera, Floor, Plane, Room, Unprojector};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How some recordings were made, as far as that is known before a clip's own name has its say.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) camera: Option<Camera>,
    /// Whether the user named it, so that it outranks a recording's own.
    pub(crate) is_camera_stated: bool,
    /// Of depth values. A camera may bring it along.
    pub(crate) unit: Option<f32>,
    /// The user's own, which alone applies to clouds and to files that know their unit.
    pub(crate) stated_unit: Option<f32>,
    /// The user's own.
    pub(crate) fps: Option<f32>,
    /// A camera file's or a benchmark's.
    pub(crate) usual_fps: Option<f32>,
    pub(crate) room: Room,
    pub(crate) is_up_stated: bool,
    pub(crate) topic: Option<String>,
    pub(crate) channels: Option<Channels>,
    pub(crate) columns: Columns,
    pub(crate) sensing: Sensing,
    pub(crate) background_path: Option<PathBuf>,
}

impl Scene {
    /// Depth from this camera, in `unit` metres, with nothing cut away.
    pub fn of_camera(camera: Camera, unit: f32) -> Self {
        Self { camera: Some(camera), unit: Some(unit), ..Self::default() }
    }

    /// Clouds in metres, at a frame rate.
    pub fn at_rate(fps: f32) -> Self {
        Self { fps: Some(fps), is_up_stated: true, ..Self::default() }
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
        let is_camera_stated = own.camera.is_some();
        own.camera = own.camera.or_else(|| folder.join(CAMERA).exists().then(|| CAMERA.into()));
        Self::of(given, own, is_camera_stated, folder)
    }

    pub(crate) fn of_options(given: &SceneOptions) -> Result<Self> {
        Self::of(given, SceneOptions::default(), false, "".as_ref())
    }

    /// Paths in `own` start from `folder`.
    fn of(
        given: &SceneOptions,
        own: SceneOptions,
        names_camera: bool,
        folder: &Path,
    ) -> Result<Self> {
        let mut scene =
            Self::default().or(given.camera.as_deref(), given.depth_unit, "".as_ref())?;
        if scene.camera.is_none() || scene.unit.is_none() {
            scene = scene.or(own.camera.as_deref(), own.depth_unit, folder)?;
        }
        scene.is_camera_stated = names_camera || given.camera.is_some();
        scene.fps = given.fps.or(own.fps);
        if let Some(fps) = scene.fps.or(scene.usual_fps).filter(|fps| !(0.1..=1e4).contains(fps)) {
            return Err(Error::Fps(fps));
        }
        if let Some(unit) = scene.stated_unit.filter(|unit| !(unit.is_normal() && *unit > 0.0)) {
            return Err(depth2cloud::Error::Unit(unit).into());
        }
        scene.is_up_stated = given.up.or(own.up).is_some();
        scene.topic = given.topic.clone().or(own.topic);
        scene.channels = given.channels.or(own.channels);
        scene.columns = given.columns.clone().or(own.columns).unwrap_or_default();
        scene.room = Room {
            up: given.up.or(own.up).unwrap_or_default(),
            forward: given.forward.or(own.forward),
            mirror: given.mirror.or(own.mirror).unwrap_or(false),
            level: false,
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
        Ok(Self { stated_unit: scene.unit, usual_fps: scene.usual_fps.or(Some(fps)), ..scene })
    }

    /// This scene, as a model takes it.
    pub(crate) fn sensed(self, sensing: Sensing) -> Self {
        Self { room: Room { level: sensing.level, ..self.room }, sensing, ..self }
    }

    /// The rate of frames that are only counted.
    pub(crate) fn fps(&self) -> f32 {
        self.fps.or(self.usual_fps).unwrap_or(clips::USUAL_FPS)
    }

    pub(crate) fn clock(&self) -> Clock {
        Clock::new(self.fps(), self.fps.is_some())
    }

    /// A recording's own camera and unit yield only to stated ones.
    pub(crate) fn unprojector(
        &self,
        own: Option<&Capture>,
    ) -> std::result::Result<Unprojector, Problem> {
        let camera =
            own.and_then(|own| own.camera).filter(|_| !self.is_camera_stated).or(self.camera);
        let camera = camera.ok_or_else(Problem::no_camera)?;
        let unit =
            own.and_then(|own| own.unit).map(|own| self.stated_unit.unwrap_or(own)).or(self.unit);
        let help = format!(
            "give `depth_unit` (0.001 for millimetres), or put depth_unit in {DESCRIPTION}"
        );
        Ok(Unprojector::new(
            camera,
            unit.ok_or_else(|| Problem::fixable("its depth unit is not known", help))?,
        )?)
    }

    /// Fills what is still unknown from a weaker source.
    fn or(self, camera: Option<&Path>, unit: Option<f32>, folder: &Path) -> Result<Self> {
        let calibration = camera.map(|camera| calibration(camera, folder)).transpose()?;
        Ok(Self {
            camera: self.camera.or(calibration.map(|c| c.camera)),
            unit: self.unit.or(unit).or(calibration.and_then(|c| c.unit)),
            stated_unit: self.stated_unit.or(unit),
            usual_fps: self.usual_fps.or(calibration.and_then(|c| c.fps)),
            ..self
        })
    }

    fn learn_background(&self, path: &Path) -> Result<BackgroundLearner> {
        let (scene, mut learner) = (self.for_clip(path)?, None);
        Video::at(path, &scene)?.read(path, &Frames::default(), &scene, &mut |capture| {
            let learner = match (&mut learner, capture.frame) {
                (_, Frame::Points(_)) => return Err(depth2cloud::Error::BackgroundOfClouds.into()),
                (Some(learner), _) => learner,
                (none, _) => {
                    none.insert(BackgroundLearner::new(scene.unprojector(Some(&capture))?))
                }
            };
            match capture.frame {
                Frame::U16(depth) => Ok(learner.push(depth)?),
                Frame::F32(depth) => Ok(learner.push(depth)?),
                Frame::Points(_) => Ok(()),
            }
        })?;
        learner.ok_or_else(|| Problem::invalid("it has no frames").at(path))
    }
}

/// The data folder that a lone clip lies in, if one describes a scene.
pub fn data_folder_around(clip: &Path) -> Result<Option<PathBuf>> {
    let clip = std::path::absolute(clip).at(clip)?;
    // Three levels up is `DIR/<label>/<clip>/<frame>`. Beyond, only a table can claim a clip.
    let levels = if kinds::is_frame(&clip) { 3 } else { 2 };
    let has_table =
        |folder| visible_entries(folder).is_ok_and(|all| all.iter().any(|p| is_table(p)));
    let describes = |&(level, folder): &(usize, _)| {
        [DESCRIPTION, CAMERA].iter().any(|file| Path::join(folder, file).exists())
            && (level <= levels || has_table(folder))
    };
    Ok(clip.ancestors().enumerate().find(describes).map(|found| found.1.into()))
}
