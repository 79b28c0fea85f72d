use crate::error::At;
use crate::formats::limits::read_whole_file;
use crate::formats::{FrameFiles, Frames, Video, Visit, ZippedFrames, kinds};
use crate::layout::is_table;
use crate::recording::{Recording, hash_files};
use crate::scene::{Scene, data_folder_around};
use crate::time::names;
use crate::{Capture, Frame, MadeFrames, Problem, Result, Row, SceneOptions};
use clips::{Clip, PreparedClip};
use depth2cloud::Unprojector;
use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// One clip that can be read: where it is, and how what it holds becomes metres.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    scene: Arc<Scene>,
    content: Content,
    row: Option<Row>,
}

#[derive(Clone, Debug)]
enum Content {
    Recorded,
    Stretch(Arc<Recording>, Frames),
    Zipped(ZippedFrames),
    Made(Arc<dyn MadeFrames>),
    Prepared(PathBuf),
}

impl Source {
    /// A lone clip: a file, a folder of frames, or one frame.
    pub fn open(path: impl AsRef<Path>, options: &SceneOptions) -> Result<Self> {
        Self::open_among(path.as_ref(), options, &mut HashMap::new())
    }

    /// [Opens](Self::open) each clip in turn. Those of one data folder share its scene, so that its
    /// background is learnt once.
    pub fn open_each(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: &SceneOptions,
    ) -> impl Iterator<Item = Result<Self>> {
        let mut scenes = HashMap::new();
        paths.into_iter().map(move |path| Self::open_among(path.as_ref(), options, &mut scenes))
    }

    fn open_among(
        path: &Path,
        options: &SceneOptions,
        scenes: &mut HashMap<Option<PathBuf>, Arc<Scene>>,
    ) -> Result<Self> {
        fs::metadata(path).at(path)?;
        let folder = data_folder_around(path)?;
        if !scenes.contains_key(&folder) {
            let scene = match &folder {
                Some(folder) => Scene::of_folder(folder, options),
                None => Scene::of_options(options),
            };
            scenes.insert(folder.clone(), Arc::new(scene?));
        }
        Ok(Self::recorded(path.to_owned(), &scenes[&folder]))
    }

    /// A file or a folder of frames, in a scene that is already known.
    pub fn recorded(path: PathBuf, scene: &Arc<Scene>) -> Self {
        Self { path, scene: scene.clone(), content: Content::Recorded, row: None }
    }

    /// The same, cut to some frames of its recording.
    pub fn stretch(self, recording: Arc<Recording>, frames: Frames) -> Self {
        Self { content: Content::Stretch(recording, frames), ..self }
    }

    /// The same, with its [row](Self::row).
    pub fn listed_on(self, row: Option<Row>) -> Self {
        Self { row, ..self }
    }

    pub(crate) fn zipped(path: PathBuf, frames: ZippedFrames, scene: &Arc<Scene>) -> Self {
        Self { path, scene: scene.clone(), content: Content::Zipped(frames), row: None }
    }

    /// Frames that a program makes. `name` stands for their path.
    pub fn made(
        name: impl Into<PathBuf>,
        frames: impl MadeFrames + 'static,
        scene: &Arc<Scene>,
    ) -> Self {
        Self {
            path: name.into(),
            scene: scene.clone(),
            content: Content::Made(Arc::new(frames)),
            row: None,
        }
    }

    /// A clip that is in memory, upright and in metres.
    pub fn of_clip(name: impl Into<PathBuf>, clip: Clip) -> Self {
        let scene = Scene::at_rate(clip.fps).into();
        Self::made(name, clip, &scene)
    }

    /// A clip named `path` that has been prepared into `file`.
    pub fn prepared(path: PathBuf, file: PathBuf) -> Self {
        Self { path, scene: Arc::default(), content: Content::Prepared(file), row: None }
    }

    /// The clip's file or folder. For a made or prepared clip, this is only its name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a data set's table lists it.
    pub fn row(&self) -> Option<Row> {
        self.row
    }

    /// What to call it in a message.
    pub fn name(&self) -> String {
        Row::name(self.row, &self.path)
    }

    /// Calls `visit` with each frame as it is stored. An error that it returns ends the reading.
    pub fn for_each_stored_frame(
        &self,
        mut visit: impl FnMut(Frame) -> std::result::Result<(), Problem>,
    ) -> Result<()> {
        let scene = self.scene()?;
        self.opened(&scene)?.read(&scene, &mut |capture| visit(capture.frame))
    }

    /// Its camera and depth unit.
    pub fn unprojector(&self) -> Result<Unprojector> {
        let scene = self.scene()?;
        let unprojector =
            self.first_with(&scene, |capture| Some(scene.unprojector(Some(capture))))?;
        unprojector.unwrap_or_else(|| scene.unprojector(None)).at(&self.path)
    }

    /// Reads only until `find` gives something.
    pub(crate) fn first_with<T>(
        &self,
        scene: &Scene,
        mut find: impl FnMut(&Capture) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut found = None;
        let read = self.opened(scene)?.read(scene, &mut |capture| {
            found = find(&capture);
            if found.is_some() { Err(Problem::invalid("no more is needed")) } else { Ok(()) }
        });
        if found.is_some() { Ok(found) } else { read.map(|()| None) }
    }

    pub(crate) fn opened(&self, scene: &Scene) -> Result<Opened<'_>> {
        let own = matches!(self.content, Content::Recorded).then(|| Video::at(&self.path, scene));
        Ok(Opened { source: self, own: own.transpose()? })
    }

    /// Whether a file at `path` is this clip, or would be read along with it: as one of its frames,
    /// as a clip beside it, or as its data set's table.
    pub fn holds(&self, path: &Path) -> bool {
        let Ok(own) = self.path.canonicalize() else { return false };
        let folder =
            std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        let joins = |folder: PathBuf| {
            kinds::is_frame(path) && folder == own
                || (kinds::is_plain_clip(path)
                    || kinds::is_container(path)
                    || kinds::is_text(path) && kinds::is_text(&own))
                    && self.row.is_none()
                    && own.parent() == Some(&folder)
                || is_table(path) && own.starts_with(folder)
        };
        path.canonicalize().is_ok_and(|path| path == own) || folder.is_some_and(joins)
    }

    pub(crate) fn scene(&self) -> Result<Scene> {
        self.scene.for_clip(&self.path)
    }

    /// Its file, if it has been prepared.
    pub fn prepared_file(&self) -> Option<&Path> {
        if let Content::Prepared(file) = &self.content { Some(file) } else { None }
    }

    /// Whether it has been prepared without the joints that a storage needs.
    pub fn lacks_joints(&self, storage: clips::Storage) -> Result<bool> {
        let file = self.prepared_file().filter(|_| storage.has_joints());
        file.map_or(Ok(false), |file| Ok(read_prepared(file)?.joints().is_empty()))
    }

    /// A hash of everything that the points depend on, or `None` for a clip with no file.
    pub fn digest(&self) -> Result<Option<u128>> {
        let mut hasher = Xxh3::new();
        let scene = Scene { background_path: None, ..self.scene()? };
        write!(hasher, "{scene:?}").at(&self.path)?;
        match &self.content {
            Content::Recorded => {
                let files = Video::files_at(&self.path)?;
                write!(hasher, "{:?}", names::steps(&files)).at(&self.path)?;
                hash_files(&files, &mut hasher)?;
            }
            Content::Stretch(recording, frames) => {
                write!(hasher, "{frames:?}").at(&self.path)?;
                recording.hash(frames, &mut hasher)?;
            }
            Content::Zipped(zipped) => {
                write!(hasher, "{:?}", zipped.steps).at(&self.path)?;
                zipped.frames.iter().for_each(|f| hasher.update(&f.signature()))
            }
            Content::Prepared(file) => hasher.update(&read_whole_file(file).at(file)?),
            Content::Made(_) => return Ok(None),
        }
        Ok(Some(hasher.digest128()))
    }
}

/// A source whose frames have been found.
pub struct Opened<'a> {
    source: &'a Source,
    own: Option<Video>,
}

impl Opened<'_> {
    fn video(&self) -> Option<(&Video, Frames)> {
        match &self.source.content {
            Content::Stretch(recording, frames) => Some((&recording.video, *frames)),
            _ => Some((self.own.as_ref()?, Frames::default())),
        }
    }

    /// Its files and their steps, if it has one for each frame.
    pub fn frame_files(&self) -> Result<Option<FrameFiles<'_>>> {
        self.video()
            .map_or(Ok(None), |(video, frames)| video.frame_files(&frames))
            .at(&self.source.path)
    }

    pub fn read(&self, scene: &Scene, visit: Visit) -> Result<()> {
        let path = &self.source.path;
        match (self.video(), &self.source.content) {
            (Some((video, frames)), _) => video.read(path, &frames, scene, visit),
            (_, Content::Zipped(frames)) => frames.read(visit).at(path),
            (_, Content::Made(frames)) => frames.for_each(visit).at(path),
            _ => Err(Problem::invalid("a prepared clip has no frames").at(path)),
        }
    }
}

pub fn read_prepared(file: &Path) -> Result<PreparedClip> {
    let clip = PreparedClip::from_bytes(&read_whole_file(file).at(file)?).at(file)?;
    Ok(clip.tamed().at(file)?.unwrap_or(clip))
}
