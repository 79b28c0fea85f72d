//! A long recording is listed and hashed once for all of its stretches.

use crate::error::At;
use crate::formats::{Frames, Video};
use crate::{Problem, Result, Scene};
use clips::Timing;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;
use xxhash_rust::xxh3::Xxh3;

/// A long recording that clips are [stretches](crate::Source::stretch) of.
#[derive(Debug)]
pub struct Recording {
    path: PathBuf,
    pub(crate) video: Video,
    scene: Scene,
    /// Found when a stretch is first given in seconds.
    timing: OnceLock<Timing>,
    /// Unless each frame has a file: their lengths and times of change, and their hash as of then.
    hashed: Mutex<Option<(Vec<FileState>, u128)>>,
}

type FileState = (u64, SystemTime);

impl Recording {
    /// Finds its frames.
    pub fn at(path: &Path, scene: &Scene) -> Result<Self> {
        let scene = scene.for_clip(path)?;
        let video = Video::at(path, &scene)?.indexed(&scene)?;
        Ok(Self {
            path: path.into(),
            video,
            scene,
            timing: OnceLock::new(),
            hashed: Mutex::default(),
        })
    }

    /// How many of its frames were taken before so many seconds from its first.
    pub fn frames_before(&self, seconds: f64) -> Result<usize> {
        // Times are written down to a hundredth, and an end may be rounded up to a second.
        const EXACT: f64 = 0.005;
        let timing = self.timing()?;
        if seconds > timing.seconds() + 1.0 {
            let what = format!("it lasts only {:.2} s, not {seconds}", timing.seconds());
            return Err(Problem::Invalid(what).at(&self.path));
        }
        Ok(timing.times.partition_point(|&time| time < seconds - EXACT.min(timing.step / 2.0)))
    }

    fn timing(&self) -> Result<&Timing> {
        if let Some(timing) = self.timing.get() {
            return Ok(timing);
        }
        let (all, mut steps) = (Frames::default(), Vec::new());
        match self.video.frame_files(&all).at(&self.path)? {
            Some((_, own)) => steps.extend(own),
            None => self.video.read(&self.path, &all, &self.scene, &mut |capture| {
                steps.push(capture.step);
                Ok(())
            })?,
        }
        Ok(self.timing.get_or_init(|| self.scene.clock().timing(&steps).0))
    }

    /// Adds all that `frames` are read from.
    pub(crate) fn hash(&self, frames: &Frames, hasher: &mut Xxh3) -> Result<()> {
        if let Some((files, steps)) = self.video.frame_files(frames).at(&self.path)? {
            write!(hasher, "{steps:?}").at(&self.path)?;
            return hash_files(files, hasher);
        }
        let state = |file: &PathBuf| {
            file.metadata().and_then(|file| Ok((file.len(), file.modified()?))).at(file)
        };
        let state: Vec<_> = self.video.files().iter().map(state).collect::<Result<_>>()?;
        let mut hashed = self.hashed.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = match &*hashed {
            Some((then, hash)) if *then == state => *hash,
            _ => {
                let mut own = Xxh3::new();
                hash_files(self.video.files(), &mut own)?;
                hashed.insert((state, own.digest128())).1
            }
        };
        hasher.update(&hash.to_le_bytes());
        Ok(())
    }
}

pub fn hash_files(files: &[PathBuf], hasher: &mut Xxh3) -> Result<()> {
    let mut hash = |path: &PathBuf| -> io::Result<()> {
        let file = File::open(path)?;
        // A device has no length, and no end.
        let length = file.metadata()?.len();
        io::copy(&mut file.take(length), hasher)?;
        hasher.update(&length.to_le_bytes());
        Ok(())
    };
    files.iter().try_for_each(|file| hash(file).at(file))
}
