use crate::error::At;
use crate::formats::{FrameSink, Frames, Order, Video};
use crate::scene::Scene;
use crate::synthetic::Performance;
use crate::{Result, SceneOptions};
use clips::{Clip, Point, PreparedClip, Storage};
use depth2cloud::Unprojector;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// One clip that can be read: where it is, and how its depth becomes metres.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    scene: Scene,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Recorded(Frames),
    Synthetic(Performance),
}

/// What a clip holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// All frames, empty ones too.
    pub frames: usize,
    /// Frames with no valid pixel, which models do not see.
    pub empty_frames: usize,
    /// Valid pixels, over all frames.
    pub points: usize,
    /// Their mean in metres, if there are any.
    pub mean: Option<[f64; 3]>,
}

impl Source {
    /// A lone clip: a `.mat` or `.bin` file, a folder of PNG frames, or one such frame.
    pub fn open(path: impl AsRef<Path>, options: &SceneOptions) -> Result<Self> {
        let path = path.as_ref();
        fs::metadata(path).at(path)?;
        Ok(Self::recorded(path.to_owned(), Frames::default(), Scene::around(path, options)?))
    }

    pub(crate) fn recorded(path: PathBuf, frames: Frames, scene: Scene) -> Self {
        Self { path, scene, content: Content::Recorded(frames) }
    }

    pub(crate) fn synthetic(path: PathBuf, performance: Performance, scene: Scene) -> Self {
        Self { path, scene, content: Content::Synthetic(performance) }
    }

    /// The clip's file or folder. For a synthetic clip in memory, this is only its name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Calls `visit` with each frame's points, in metres.
    pub fn for_each_frame(&self, mut visit: impl FnMut(&[Point])) -> Result<()> {
        match &self.content {
            Content::Recorded(frames) => {
                let (video, unprojector) = self.video()?;
                video.read(&self.path, frames, &mut FrameSink::new(&unprojector, &mut visit))
            }
            Content::Synthetic(performance) => {
                let unprojector = self.scene.unprojector(&self.path)?;
                let mut sink = FrameSink::new(&unprojector, &mut visit);
                let mut frames = performance.render(unprojector.camera());
                frames.try_for_each(|frame| sink.frame(&frame, Order::Rows)).at(&self.path)
            }
        }
    }

    /// Every point of every frame.
    pub fn read(&self) -> Result<Clip> {
        let mut clip = Clip { frames: vec![], fps: 30.0 };
        self.for_each_frame(|frame| clip.frames.push(frame.into()))?;
        Ok(clip)
    }

    /// The same as preparing what [`read`](Self::read) gives, with one dense frame in memory.
    pub fn prepare(&self, storage: Storage) -> Result<PreparedClip> {
        let mut frames = vec![];
        self.for_each_frame(|frame| frames.push(storage.thin(frame).unwrap()))?;
        let fps = if self.path.to_string_lossy().contains("sdepth") { 15.0 } else { 30.0 };
        storage.assemble(&frames, frames.len() as f32 / fps).at(&self.path)
    }
    pub(crate) fn prepared_file(&self) -> Option<&Path> { None }

    /// Reads the whole clip and counts what is in it.
    pub fn summary(&self) -> Result<Summary> {
        let mut summary = Summary::default();
        let mut sum = [0.0; 3];
        self.for_each_frame(|frame| {
            summary.frames += 1;
            summary.empty_frames += usize::from(frame.is_empty());
            summary.points += frame.len();
            for point in frame {
                sum = [0, 1, 2].map(|axis| sum[axis] + f64::from(point[axis]));
            }
        })?;
        summary.mean = (summary.points > 0).then(|| sum.map(|sum| sum / summary.points as f64));
        Ok(summary)
    }

    /// A hash of everything that the points depend on, or `None` for a clip with no file.
    pub(crate) fn digest(&self) -> Result<Option<u128>> {
        let Content::Recorded(frames) = &self.content else { return Ok(None) };
        let (video, unprojector) = self.video()?;
        let mut hasher = Xxh3::new();
        let (camera, unit) = (unprojector.camera(), unprojector.unit());
        write!(hasher, "{camera:?} {unit} {frames:?}").at(&self.path)?;
        for file in video.files(frames) {
            let length = io::copy(&mut File::open(file).at(file)?, &mut hasher).at(file)?;
            hasher.update(&length.to_le_bytes());
        }
        Ok(Some(hasher.digest128()))
    }

    fn video(&self) -> Result<(Video, Unprojector)> {
        Ok((Video::at(&self.path)?, self.scene.unprojector(&self.path)?))
    }
}
