//! Frames as they come: from a clip, a folder that is filling, or a stream of raw depth.

use crate::converter::Converter;
use crate::error::At;
use crate::files::{self, sort_key};
use crate::formats::{Frames, Video, Visit};
use crate::scene::Scene;
use crate::{Frame, Problem, Result, SceneOptions, Source};
use backlog::Backlog;
use depth2cloud::Point;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

mod backlog;

const POLL: Duration = Duration::from_millis(10);
/// A frame that is still unreadable after this is damaged.
const SLOWEST_WRITE: Duration = Duration::from_secs(1);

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
        // A clip in one file is a replay, however slowly it is read.
        Ok(Self::start(name.clone(), name.is_dir(), scene, move |visit| match source.path() {
            folder if folder.is_dir() => follow(folder, patience, &mut |frame| {
                Video::Folder(vec![frame.into()]).read(frame, &Frames::default(), camera, visit)
            }),
            _ => source.for_each_stored_frame(visit),
        }))
    }

    /// Little-endian 16-bit frames, row by row and back to back. `size` is `[width, height]`, and
    /// must be the camera's if it is given.
    pub fn raw(
        mut reader: impl Read + Send + 'static,
        size: Option<[usize; 2]>,
        options: &SceneOptions,
    ) -> Result<Self> {
        let (name, scene) = (Path::new("the stream"), Scene::of_options(options)?);
        let unprojector = scene.unprojector().at(name)?;
        let size = size.unwrap_or(unprojector.camera().size());
        unprojector.check_size(size).at(name)?;
        let mut pixels = vec![0u16; size[0] * size[1]];
        let mut read =
            move |visit: Visit| -> std::result::Result<(), Problem> {
                loop {
                    let (first, rest) = bytemuck::cast_slice_mut(&mut pixels).split_at_mut(1);
                    match reader.read_exact(first) {
                        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
                        begun => begun.and_then(|()| reader.read_exact(rest)).map_err(|error| {
                            match error.into() {
                                Problem::Truncated => Problem::fixable(
                                    "it ends within a frame",
                                    "check the size, and that depth is 16-bit",
                                ),
                                other => other,
                            }
                        })?,
                    }
                    pixels.iter_mut().for_each(|pixel| *pixel = u16::from_le(*pixel));
                    visit(Frame::of_rows(&pixels, size)?)?;
                }
            };
        Ok(Self::start(name.into(), true, scene, move |visit| read(visit).at(name)))
    }

    fn start(
        name: PathBuf,
        may_be_live: bool,
        scene: Scene,
        read: impl FnOnce(Visit) -> Result<()> + Send + 'static,
    ) -> Self {
        let (fps, converter) = (scene.fps(), Converter::new(scene));
        let backlog = Arc::new(Backlog::new(fps, may_be_live));
        let filled = backlog.clone();
        thread::spawn(move || filled.fill(read));
        Self { name, fps, converter, backlog }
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

/// Reads each frame of a folder in order, and those that appear later.
fn follow(
    folder: &Path,
    patience: Duration,
    read: &mut dyn FnMut(&Path) -> Result<()>,
) -> Result<()> {
    let mut last = None;
    let mut quiet_since: Option<(Instant, Duration)> = None;
    loop {
        let mut frames = Video::frames_in(folder)?;
        let known = frames.partition_point(|frame| Some(sort_key(&files::name(frame))) <= last);
        frames.drain(..known);
        for (at, frame) in frames.iter().enumerate() {
            let age = || fs::metadata(frame).ok()?.modified().ok()?.elapsed().ok();
            match read(frame) {
                // The newest file may still be being written.
                Err(_)
                    if at + 1 == frames.len() && age().is_some_and(|age| age < SLOWEST_WRITE) =>
                {
                    break;
                }
                result => result?,
            }
            (last, quiet_since) = (
                Some(sort_key(&files::name(frame))),
                Some((Instant::now(), age().unwrap_or_default())),
            );
        }
        let pending = frames.last().is_some_and(|frame| Some(sort_key(&files::name(frame))) > last);
        if frames.is_empty()
            && quiet_since.is_some_and(|(since, age)| since.elapsed() + age >= patience)
        {
            return Ok(());
        } else if pending || frames.is_empty() {
            thread::sleep(POLL);
        }
    }
}
