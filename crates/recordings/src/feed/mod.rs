//! Frames as they come: from a clip, a folder that is filling, or a stream of raw depth or of points.

mod backlog;
mod pace;
mod readers;

use crate::converter::Converter;
use crate::error::At;
use crate::formats::{Visit, kinds, read_frame, table};
use crate::scene::Scene;
use crate::{Problem, Result, SceneOptions, Source, layout};
use backlog::Backlog;
use clips::{Cloud, Origin, Sensing};
use readers::{follow, read_raw};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

/// A source of frames, read on a thread of its own.
///
/// A source that makes its reader wait is live. Its frames get the clock's time unless they bring
/// their own or a rate is given, and the oldest are dropped when the caller falls behind. One that
/// is always ready is a replay, and loses none.
pub struct Feed {
    name: PathBuf,
    converter: Converter,
    backlog: Arc<Backlog>,
}

/// One frame of a [`Feed`].
#[derive(Debug)]
pub struct Seen<'a> {
    /// Seconds from the first frame, dropped ones counted.
    pub time: f64,
    /// Its foreground, upright and in metres.
    pub cloud: Cloud<'a>,
    /// How it came to be upright.
    pub origin: Origin,
    /// How many frames the source has lost so far, by their numbers or their times.
    pub missing: u64,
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
        sensing: Sensing,
        patience: Duration,
    ) -> Result<Self> {
        Self::of(Source::open(path, options)?, sensing, Some(patience))
    }

    /// A clip as it is now. It is never taken for live, and an empty folder is refused.
    pub fn replay(
        path: impl AsRef<Path>,
        options: &SceneOptions,
        sensing: Sensing,
    ) -> Result<Self> {
        Self::of(Source::open(path, options)?, sensing, None)
    }

    fn of(source: Source, sensing: Sensing, patience: Option<Duration>) -> Result<Self> {
        let (name, scene) = (source.path().to_owned(), source.scene()?.sensed(sensing));
        if layout::is_dataset(&name) {
            return Err(Problem::fixable("it is a data set", "name one of its clips").at(&name));
        }
        Ok(Self::start(name, scene, move |backlog, scene, visit| match source.path() {
            folder
                if let Some(patience) = patience
                    && folder.is_dir()
                    && kinds::bag_files(folder)?.is_empty() =>
            {
                follow(folder, patience, backlog, &mut |frame, step| {
                    read_frame(frame, step, scene, visit)
                })
            }
            _ => source.opened(scene)?.read(scene, visit),
        }))
    }

    /// With a camera or a `size`, little-endian 16-bit depth frames, row by row and back to back.
    /// `size` is `[width, height]`, and must be the camera's. With neither, a text table of points.
    pub fn stream(
        reader: impl Read + Send + 'static,
        size: Option<[usize; 2]>,
        options: &SceneOptions,
        sensing: Sensing,
    ) -> Result<Self> {
        let (name, scene) = (Path::new("the stream"), Scene::of_options(options)?.sensed(sensing));
        let mut depth = None;
        if scene.camera.is_some() || size.is_some() {
            let unprojector = scene.unprojector(None).at(name)?;
            unprojector
                .check_size(*depth.insert(size.unwrap_or(unprojector.camera().size())))
                .at(name)?;
        }
        Ok(Self::start(name.into(), scene, move |backlog, scene, visit| {
            backlog.may_be_live();
            let mut reader = BufReader::new(reader);
            match depth {
                Some(size) => read_raw(reader, size, visit),
                // No text has a zero byte, and nearly all depth has.
                None if reader.fill_buf().at(name)?.contains(&0) => Err(Problem::no_camera()),
                None => table::read_stream(reader, scene, visit),
            }
            .at(name)
        }))
    }

    fn start(
        name: PathBuf,
        scene: Scene,
        read: impl FnOnce(&Backlog, &Scene, Visit) -> Result<()> + Send + 'static,
    ) -> Self {
        let (converter, backlog) = (Converter::new(scene.clone()), Arc::<Backlog>::default());
        let filled = backlog.clone();
        thread::spawn(move || filled.fill(&scene, |visit| read(&filled, &scene, visit)));
        Self { name, converter, backlog }
    }

    /// A way to end it while [`next_frame`](Self::next_frame) waits.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.backlog.clone())
    }

    /// Waits for the next frame. `None` is the end.
    pub fn next_frame(&mut self) -> Result<Option<Seen<'_>>> {
        let Some((dropped, frame)) = self.backlog.take()? else { return Ok(None) };
        self.converter.convert(&frame.capture.view()).at(&self.name)?;
        let (cloud, origin, stale) =
            (self.converter.cloud(), self.converter.origin(), self.converter.is_stale());
        Ok(Some(Seen { time: frame.time, cloud, origin, missing: frame.missing, dropped, stale }))
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.backlog.close();
    }
}
