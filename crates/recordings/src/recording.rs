//! A long recording is listed and hashed once for all of its stretches.

use crate::Result;
use crate::error::At;
use crate::formats::{Frames, Video};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use xxhash_rust::xxh3::Xxh3;

/// A long recording that clips are [stretches](crate::Source::stretch) of.
#[derive(Debug)]
pub struct Recording {
    pub(crate) video: Video,
    /// Of a recording in one file: its length and time of change, and its hash as of then.
    hashed: Mutex<Option<((u64, SystemTime), u128)>>,
}

impl Recording {
    /// Finds its frames.
    pub fn at(path: &Path) -> Result<Self> {
        Ok(Self { video: Video::at(path)?.indexed()?, hashed: Mutex::default() })
    }

    /// Adds the content of the files that hold `frames`.
    pub(crate) fn hash(&self, frames: &Frames, hasher: &mut Xxh3) -> Result<()> {
        let (Video::File(file) | Video::Pages(file, _)) = &self.video else {
            return hash_files(self.video.files(frames), hasher);
        };
        let state = file.metadata().and_then(|file| Ok((file.len(), file.modified()?))).at(file)?;
        let mut hashed = self.hashed.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = match *hashed {
            Some((then, hash)) if then == state => hash,
            _ => {
                let mut own = Xxh3::new();
                hash_files(self.video.files(frames), &mut own)?;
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
