//! Prepared clips on disk, found by a hash of their source's bytes, scene and recipe.
//!
//! A changed clip has another key, so no entry is ever stale, and a moved one still hits.

use crate::error::At;
use crate::{Problem, Result, Source};
use clips::{Clip, Point, PreparedClip, Recipe};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// Part of every key. Raise it when an entry's layout, or what preparing a clip gives, changes.
const VERSION: u32 = 1;

/// Where prepared clips are kept between runs. Processes can share it, and it is safe to delete.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
}

impl Cache {
    /// A cache in `folder`, which is created when it is first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// `pointact/clips` in the user's cache folder.
    pub fn of_user() -> Self {
        Self { folder: dirs::cache_dir().map(|folder| folder.join("pointact/clips")) }
    }

    /// Keeps nothing.
    pub fn none() -> Self {
        Self { folder: None }
    }

    /// [`Source::prepare`], unless a sound entry already holds its result.
    pub fn prepare(&self, source: &Source, recipe: &Recipe) -> Result<PreparedClip> {
        let Some(folder) = &self.folder else { return source.prepare(recipe) };
        let Some(digest) = source.digest()? else { return source.prepare(recipe) };
        let path = folder.join(format!("{digest:032x}-{}.v{VERSION}", recipe.stored_points));
        if let Some(clip) = fs::read(&path).ok().and_then(|bytes| decode(&bytes)) {
            return Ok(clip);
        }
        let clip = source.prepare(recipe)?;
        let help = "name another folder with --cache";
        let unwritable = |error| Problem::fixable(format!("cannot write the cache: {error}"), help);
        store(folder, &path, &encode(&clip)).map_err(unwritable).at(folder)?;
        Ok(clip)
    }
}

fn store(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// The fingerprint, each frame's length and points, then a checksum.
fn encode(prepared: &PreparedClip) -> Vec<u8> {
    let mut bytes = prepared.fingerprint().to_le_bytes().to_vec();
    for frame in prepared.clip().frames() {
        bytes.extend((frame.len() as u32).to_le_bytes());
        bytes.extend_from_slice(bytemuck::cast_slice(frame));
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn decode(bytes: &[u8]) -> Option<PreparedClip> {
    let (body, checksum) = bytes.split_last_chunk()?;
    if xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let (fingerprint, mut rest) = body.split_first_chunk()?;
    let mut clip = Clip::default();
    while let Some((length, points)) = rest.split_first_chunk() {
        rest = points;
        let frame = rest.split_off(..u32::from_le_bytes(*length) as usize * size_of::<Point>())?;
        clip.push(frame.chunks_exact(size_of::<Point>()).map(bytemuck::pod_read_unaligned));
    }
    PreparedClip::from_parts(clip, u64::from_le_bytes(*fingerprint))
}
