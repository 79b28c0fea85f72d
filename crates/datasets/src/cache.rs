//! Prepared clips on disk, found by a hash of their source's bytes, its scene and their storage.
//!
//! A changed clip has another key, so no entry is ever stale, and a moved one still hits.

use clips::{Measures, PreparedClip, Recipe, Storage};
use recordings::files::write_whole;
use recordings::{At, Problem, Result, Source};
use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_128;

/// Part of every key. Raise it when what preparing a clip gives changes.
const VERSION: u32 = 2;

/// Where prepared clips are kept between runs. Processes can share it, and it is safe to delete.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
}

/// A prepared clip that is read when it is needed.
#[derive(Clone, Debug)]
pub struct Stored {
    measures: Measures,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Memory(PreparedClip),
    File { path: PathBuf, source: Source, storage: Storage },
    Set { source: Source, storage: Storage },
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

    /// Keeps clips in memory instead.
    pub fn none() -> Self {
        Self { folder: None }
    }

    /// [`Source::prepare`], unless a sound entry already holds its result.
    pub fn prepare(&self, source: &Source, recipe: &Recipe) -> Result<Stored> {
        recipe.validate()?;
        let storage = recipe.storage();
        // Finding the joints of a set that lacks them is too slow to do at each draw.
        if source.prepared_file().is_some() && !source.lacks_joints(storage)? {
            let measures = source.prepare(storage)?.measures();
            return Ok(Stored { measures, place: Place::Set { source: source.clone(), storage } });
        }
        let Some(path) = self.entry(source, storage)? else {
            let clip = source.prepare(storage)?;
            return Ok(Stored { measures: clip.measures(), place: Place::Memory(clip) });
        };
        let measures = read_or_rebuild(&path, source, storage, None)?.measures();
        Ok(Stored { measures, place: Place::File { path, source: source.clone(), storage } })
    }

    fn entry(&self, source: &Source, storage: Storage) -> Result<Option<PathBuf>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        let key = |digest| xxh3_128(format!("{VERSION} {digest} {storage}").as_bytes());
        Ok(source.digest()?.map(|digest| folder.join(format!("{:032x}", key(digest)))))
    }
}

impl Stored {
    /// Its fingerprint, duration and size.
    pub fn measures(&self) -> Measures {
        self.measures
    }

    /// The clip. If its entry has been damaged or deleted, it is made again.
    pub fn load(&self) -> Result<Cow<'_, PreparedClip>> {
        match &self.place {
            Place::Memory(clip) => Ok(Cow::Borrowed(clip)),
            Place::File { path, source, storage } => {
                read_or_rebuild(path, source, *storage, Some(self.measures)).map(Cow::Owned)
            }
            Place::Set { source, storage } => source.prepare(*storage).map(Cow::Owned),
        }
    }

    pub(crate) fn cache_entry(&self) -> Option<&Path> {
        if let Place::File { path, .. } = &self.place { Some(path) } else { None }
    }
}

fn read_or_rebuild(
    path: &Path,
    source: &Source,
    storage: Storage,
    expected: Option<Measures>,
) -> Result<PreparedClip> {
    let fits = |clip: &PreparedClip| {
        clip.check_storage(storage).is_ok()
            && expected.is_none_or(|expected| expected == clip.measures())
    };
    let stored = fs::read(path).ok().and_then(|bytes| PreparedClip::from_bytes(&bytes).ok());
    let is_tame = |clip: &PreparedClip| matches!(clip.tamed(), Ok(None));
    if let Some(clip) = stored.filter(fits).filter(is_tame) {
        return Ok(clip);
    }
    let clip = source.prepare(storage)?;
    if !fits(&clip) {
        return Err(Problem::invalid("the clip has changed during the run").at(source.path()));
    }
    let help = "name another folder for the cache";
    let unwritable = |error| Problem::fixable(format!("cannot write the cache: {error}"), help);
    write_whole(path, &clip.to_bytes()).map_err(unwritable).at(path.parent().unwrap_or(path))?;
    Ok(clip)
}
