//! Frames as they come: from a clip, a folder that is filling, or a stream of raw depth.

mod backlog;
mod readers;

use crate::converter::Converter;
use crate::error::At;
use crate::formats::{Frames, Video, Visit};
use crate::scene::Scene;
use crate::{Problem, Result, SceneOptions, Source, layout};
use backlog::Backlog;
use depth2cloud::Point;
use readers::{follow, read_raw};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

/// A source of frames, read on a thread of its own.
///
/// A source that makes its reader wait is live, and its oldest frames are dropped when the caller
/// falls behind. One that is always ready is a replay, and loses none.
pub struct Feed {
    name: PathBuf,
    fps: f32,
    converter: Converter,
    backlog: Arc<Backlog>,
}

/// One frame of a [`Feed`].
#[derive(Debug)]
pub struct Seen<'a> {
    /// Seconds from the first frame, dropped ones counted.
    pub time: f64,
    /// Its foreground, upright and in metres.
    pub points: &'a [Point],
    /// How many frames have been dropped so far.
    pub dropped: usize,
    /// Whether the room has ceased to match its background.
    pub stale: bool,
}

/// Ends a [`Feed`] from another thread, such as a signal's handler.
#[derive(Clone)]
pub struct Stopper(Arc<Backlog>);

impl Stopper {
    /// The feed gives the frames that it has already read, and then ends.
    pub fn stop(&self) {
        self.0.close();
    }
}

impl Feed {
    /// A clip, or a folder of frames. A folder is followed until it has had no new frame for
    /// `patience`; one that is still empty is waited for.
    pub fn open(
        path: impl AsRef<Path>,
        options: &SceneOptions,
        patience: Duration,
    ) -> Result<Self> {
        let source = Source::open(path, options)?;
        let (name, scene) = (source.path().to_owned(), source.scene()?);
        let camera = scene.camera;
        if layout::is_dataset(&name) {
            return Err(Problem::fixable("it is a data set", "name one of its clips").at(&name));
        }
        Ok(Self::start(name, scene, move |backlog, visit| match source.path() {
            folder if folder.is_dir() => follow(folder, patience, backlog, &mut |frame| {
                Video::Folder(vec![frame.into()]).read(frame, &Frames::default(), camera, visit)
            }),
            _ => source.for_each_stored_frame(visit),
        }))
    }

    /// Little-endian 16-bit frames, row by row and back to back. `size` is `[width, height]`, and
    /// must be the camera's if it is given.
    pub fn raw(
        reader: impl Read + Send + 'static,
        size: Option<[usize; 2]>,
        options: &SceneOptions,
    ) -> Result<Self> {
        let (name, scene) = (Path::new("the stream"), Scene::of_options(options)?);
        let unprojector = scene.unprojector().at(name)?;
        let size = size.unwrap_or(unprojector.camera().size());
        unprojector.check_size(size).at(name)?;
        Ok(Self::start(name.into(), scene, move |backlog, visit| {
            backlog.may_be_live();
            read_raw(BufReader::new(reader), size, visit).at(name)
        }))
    }

    fn start(
        name: PathBuf,
        scene: Scene,
        read: impl FnOnce(&Backlog, Visit) -> Result<()> + Send + 'static,
    ) -> Self {
        let (fps, converter) = (scene.fps(), Converter::new(scene));
        let backlog = Arc::new(Backlog::new(fps));
        let filled = backlog.clone();
        thread::spawn(move || filled.fill(|visit| read(&filled, visit)));
        Self { name, fps, converter, backlog }
    }

    /// A way to end it while [`next_frame`](Self::next_frame) waits.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.backlog.clone())
    }

    /// Frames a second.
    pub fn fps(&self) -> f32 {
        self.fps
    }

    /// Waits for the next frame. `None` is the end.
    pub fn next_frame(&mut self) -> Result<Option<Seen<'_>>> {
        let Some((number, dropped, frame)) = self.backlog.take()? else { return Ok(None) };
        self.converter.convert(frame.view()).at(&self.name)?;
        let (points, stale) = (self.converter.cloud(), self.converter.is_stale());
        Ok(Some(Seen { time: number as f64 / f64::from(self.fps), points, dropped, stale }))
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.backlog.close();
    }
}
