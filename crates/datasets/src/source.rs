use crate::converter::Converter;
use crate::error::At;
use crate::formats::limits::read_whole_file;
use crate::formats::{Frames, Video, Visit, ZippedFrames};
use crate::listing::is_table;
use crate::recording::{Recording, hash_files};
use crate::scene::{Scene, data_folder_around};
use crate::sketch::{are_wild, sketch};
use crate::synthetic::Performance;
use crate::{Frame, Problem, Result, Row, SceneOptions};
use clips::{Clip, Measures, Point, PreparedClip, Storage, Thinning};
use depth2cloud::{DepthMaps, Room, Unprojector};
use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// Points of one clip that are held at once, before it is thinned as a whole.
const MAX_POINTS: usize = 1 << 26;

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
    Synthetic(Box<Performance>),
    Prepared(PathBuf),
}

/// What a clip holds, before anything is cut away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// All frames, empty ones too.
    pub frames: usize,
    /// Frames with no point left, which models do not see.
    pub empty_frames: usize,
    /// Valid pixels or points, over all frames.
    pub points: usize,
    /// Their mean in metres, if there are any.
    pub mean: Option<[f64; 3]>,
    /// How many of them the scene's foreground settings keep.
    pub foreground: usize,
    /// The [longest side](clips::longest_side) of the first foreground that there is.
    pub metres: Option<f32>,
    /// Whether the foreground has [wild points](clips::has_wild_points).
    pub wild: bool,
}

/// What [`Source::survey`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survey {
    /// Its size and distance, among others.
    pub measures: Measures,
    /// Whether it has [wild points](clips::has_wild_points).
    pub wild: bool,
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

    pub(crate) fn recorded(path: PathBuf, scene: &Arc<Scene>) -> Self {
        Self { path, scene: scene.clone(), content: Content::Recorded, row: None }
    }

    /// The same, cut to some frames of its recording.
    pub(crate) fn stretch(self, recording: Arc<Recording>, frames: Frames) -> Self {
        Self { content: Content::Stretch(recording, frames), ..self }
    }

    pub(crate) fn listed_on(self, row: Option<Row>) -> Self {
        Self { row, ..self }
    }

    pub(crate) fn zipped(path: PathBuf, frames: ZippedFrames, scene: &Arc<Scene>) -> Self {
        Self { path, scene: scene.clone(), content: Content::Zipped(frames), row: None }
    }

    pub(crate) fn synthetic(path: PathBuf, performance: Performance, scene: &Arc<Scene>) -> Self {
        Self {
            path,
            scene: scene.clone(),
            content: Content::Synthetic(performance.into()),
            row: None,
        }
    }

    pub(crate) fn prepared(path: PathBuf, file: PathBuf) -> Self {
        Self { path, scene: Arc::default(), content: Content::Prepared(file), row: None }
    }

    /// The clip's file or folder. For a synthetic or prepared clip, this is only its name.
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
        let (camera, visit): (_, Visit) = (self.scene()?.camera, &mut visit);
        match &self.content {
            Content::Recorded => {
                Video::at(&self.path)?.read(&self.path, &Frames::default(), camera, visit)
            }
            Content::Stretch(recording, frames) => {
                recording.video.read(&self.path, frames, camera, visit)
            }
            Content::Zipped(frames) => frames.read(visit).at(&self.path),
            Content::Synthetic(performance) => {
                let camera = self.unprojector()?.camera();
                let mut frames = performance.render(camera);
                frames
                    .try_for_each(|frame| visit(Frame::of_rows(&frame, camera.size())?))
                    .at(&self.path)
            }
            Content::Prepared(file) => {
                Err(Problem::invalid("a prepared clip has no frames").at(file))
            }
        }
    }

    /// Every frame's foreground, upright and in metres.
    pub fn read(&self) -> Result<Clip> {
        let frames = self.collect(MAX_POINTS, usize::MAX, |frame| Ok(frame.to_vec()))?;
        Ok(Clip { frames, fps: self.scene()?.fps() })
    }

    /// The same as preparing what [`read`](Self::read) gives, but it thins each frame as it comes.
    pub fn prepare(&self, storage: Storage) -> Result<PreparedClip> {
        if let Some(file) = self.prepared_file() {
            let clip = read_prepared(file)?;
            let (found, expected) = (clip.storage(), storage);
            return (found == expected)
                .then_some(clip)
                .ok_or(clips::Error::OtherStorage { found, expected })
                .at(file);
        }
        let a_frame = if let Storage::Points { count, .. } = storage { count } else { usize::MAX };
        let frames = self.collect(MAX_POINTS, a_frame, |frame| Ok(storage.thin(frame)?))?;
        storage.assemble(&frames, self.scene()?.fps()).at(&self.path)
    }

    /// Reads the whole clip, and keeps only what a data set's clips are compared by.
    pub fn survey(&self) -> Result<Survey> {
        if let Some(file) = self.prepared_file() {
            return Ok(Survey { measures: read_prepared(file)?.measures(), wild: false });
        }
        const POINTS: usize = 256;
        let storage =
            Storage::Points { count: POINTS, thinning: Thinning::Random, stillness: false };
        let frames = self.collect(MAX_POINTS, POINTS, |f| Ok((sketch(f), storage.thin(f)?)))?;
        let clip = storage.assemble(frames.iter().map(|frame| &frame.1), self.scene()?.fps());
        let wild = are_wild(frames.iter().map(|frame| &frame.0));
        Ok(Survey { measures: clip.at(&self.path)?.measures(), wild })
    }

    /// Reads the whole clip and counts what is in it.
    pub fn summary(&self) -> Result<Summary> {
        let scene = self.scene()?;
        let whole_room = Room { up: scene.room.up, ..Room::default() };
        let mut cut = (scene.room != whole_room).then(|| Converter::new(scene.clone()));
        let mut whole = Converter::new(Scene { room: whole_room, ..scene });
        let (mut summary, mut sum, mut sketches) = (Summary::default(), [0.0; 3], Vec::new());
        self.for_each_stored_frame(|frame| {
            let points = whole.convert(frame)?;
            let kept = cut.as_mut().map_or(Ok(points), |cut| cut.convert(frame))?;
            summary.metres =
                summary.metres.or_else(|| (!kept.is_empty()).then(|| clips::longest_side(kept)));
            sketches.push(sketch(kept));
            summary.frames += 1;
            summary.empty_frames += usize::from(kept.is_empty());
            summary.points += points.len();
            summary.foreground += kept.len();
            sum = points
                .iter()
                .fold(sum, |sum, p| [0, 1, 2].map(|axis| sum[axis] + f64::from(p[axis])));
            Ok(())
        })?;
        summary.wild = are_wild(&sketches);
        summary.mean = (summary.points > 0).then(|| sum.map(|sum| sum / summary.points as f64));
        Ok(summary)
    }

    /// Its camera and depth unit.
    pub fn unprojector(&self) -> Result<Unprojector> {
        self.scene()?.unprojector().at(&self.path)
    }

    /// Its depth motion image and map.
    pub fn depth_maps(&self) -> Result<DepthMaps> {
        let mut maps = None;
        self.for_each_stored_frame(|frame| match frame {
            Frame::U16(depth) => {
                Ok(maps.get_or_insert_with(|| DepthMaps::new(depth)).push(depth)?)
            }
            Frame::F32(depth) => {
                Ok(maps.get_or_insert_with(|| DepthMaps::new(depth)).push(depth)?)
            }
            Frame::Points(_) => Err(Problem::invalid("depth maps need depth frames, not points")),
        })?;
        maps.ok_or_else(|| Problem::invalid("it has no frames").at(&self.path))
    }

    /// Whether a file at `path` is this clip, or would be read along with it: as one of its frames,
    /// as a clip beside it, or as its data set's table.
    pub fn holds(&self, path: &Path) -> bool {
        let Ok(own) = self.path.canonicalize() else { return false };
        let folder =
            std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        let joins = |folder: PathBuf| {
            Video::is_frame(path) && folder == own
                || Video::is_clip(path) && self.row.is_none() && own.parent() == Some(&folder)
                || is_table(path) && own.starts_with(folder)
        };
        path.canonicalize().is_ok_and(|path| path == own) || folder.is_some_and(joins)
    }

    pub(crate) fn scene(&self) -> Result<Scene> {
        self.scene.for_clip(&self.path)
    }

    pub(crate) fn prepared_file(&self) -> Option<&Path> {
        if let Content::Prepared(file) = &self.content { Some(file) } else { None }
    }

    /// A hash of everything that the points depend on, or `None` for a clip with no recording.
    pub(crate) fn digest(&self) -> Result<Option<u128>> {
        let mut hasher = Xxh3::new();
        let scene = Scene { background_path: None, ..self.scene()? };
        write!(hasher, "{scene:?}").at(&self.path)?;
        match &self.content {
            Content::Recorded => {
                let all = Frames::default();
                write!(hasher, "{all:?}").at(&self.path)?;
                hash_files(Video::at(&self.path)?.files(&all), &mut hasher)?;
            }
            Content::Stretch(recording, frames) => {
                write!(hasher, "{frames:?}").at(&self.path)?;
                recording.hash(frames, &mut hasher)?;
            }
            Content::Zipped(zipped) => {
                zipped.frames.iter().for_each(|f| hasher.update(&f.signature()))
            }
            Content::Synthetic(_) | Content::Prepared(_) => return Ok(None),
        }
        Ok(Some(hasher.digest128()))
    }

    /// What `keep` makes of each frame's foreground. It keeps up to `a_frame` points of one.
    fn collect<T>(
        &self,
        limit: usize,
        a_frame: usize,
        keep: impl Fn(&[Point]) -> std::result::Result<T, Problem>,
    ) -> Result<Vec<T>> {
        let mut converter = Converter::new(self.scene()?);
        let (mut frames, mut held, mut stale) = (Vec::new(), 0, 0);
        self.for_each_stored_frame(|frame| {
            let points = converter.convert(frame)?;
            held += points.len().min(a_frame);
            if held > limit {
                let what = format!("it is past the limit of {limit} points a clip");
                return Err(Problem::fixable(
                    what,
                    "cut it with `start` and `end`, or cut out the room",
                ));
            }
            frames.push(keep(points)?);
            stale += usize::from(converter.is_stale());
            Ok(())
        })?;
        if 2 * stale > frames.len() {
            Err(Problem::StaleBackground.at(&self.path))
        } else {
            Ok(frames)
        }
    }
}

fn read_prepared(file: &Path) -> Result<PreparedClip> {
    let clip = PreparedClip::from_bytes(&read_whole_file(file).at(file)?).at(file)?;
    Ok(clip.tamed().at(file)?.unwrap_or(clip))
}

#[cfg(test)]
mod tests {
    use crate::Synthetic;
    use std::cell::Cell;

    #[test]
    fn the_frame_that_passes_the_limit_is_never_kept() {
        let dataset = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset().unwrap();
        let kept = Cell::new(0);
        let refused =
            dataset.entries()[0].source.collect(35, 10, |_| Ok(kept.replace(kept.get() + 1)));
        assert!(refused.unwrap_err().to_string().contains("limit of 35 points"));
        assert_eq!(kept.get(), 3);
    }
}
