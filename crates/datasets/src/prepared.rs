//! A data set as prepared clips, which can be moved and trained on without the recordings.

use crate::benchmark::Benchmark;
use crate::error::At;
use crate::files::{self, read_text, visible_entries, write_whole};
use crate::{Cache, Dataset, Entry, Part, Problem, Result, SceneOptions, Source, Stored};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_128;

pub const INDEX: &str = "prepared.json";
const CLIPS: &str = "prepared-clips";
const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Index {
    format_version: u32,
    name: String,
    benchmark: Option<String>,
    clips: Vec<Listed>,
}

#[derive(Deserialize, Serialize)]
struct Listed {
    /// The recording's path, within its data folder.
    clip: PathBuf,
    file: String,
    label: String,
    subject: Option<String>,
    part: Option<Part>,
}

/// A prepared set that is being written. [`Dataset::open`] reads a finished one.
#[derive(Debug)]
pub struct PreparedSet {
    folder: PathBuf,
}

impl PreparedSet {
    /// Takes a new or empty folder, or one where a set was begun.
    pub fn begin(folder: impl Into<PathBuf>) -> Result<Self> {
        let folder = folder.into();
        let own = |path: &PathBuf| [INDEX, CLIPS].contains(&&*files::name(path));
        if folder.exists() && !visible_entries(&folder)?.iter().all(own) {
            return Err(Problem::fixable("the folder is not empty", "name a new one").at(&folder));
        }
        Ok(Self { folder })
    }

    /// Clips that are prepared through this go straight into the set, and are not prepared twice.
    pub fn cache(&self) -> Cache {
        Cache::new(self.folder.join(CLIPS))
    }

    /// Writes the index, given a clip for each of the data set's entries.
    pub fn finish(self, dataset: &Dataset, clips: &[Stored]) -> Result<()> {
        if clips.len() != dataset.entries.len() {
            return Err(Problem::invalid("each entry needs one clip").at(&self.folder));
        }
        let mut root = dataset.entries.first().map_or("".as_ref(), |entry| entry.source.path());
        for entry in &dataset.entries {
            let holds = |folder: &&Path| {
                entry.source.path().parent().is_some_and(|p| p.starts_with(folder))
            };
            root = root.ancestors().find(holds).unwrap_or("".as_ref());
        }
        let listed = |(entry, clip): (&Entry, &Stored)| {
            let Entry { source, label, subject, part } = entry.clone();
            let path = source.path().strip_prefix(root).unwrap_or(source.path());
            Ok(Listed {
                clip: path.to_string_lossy().as_ref().into(),
                file: self.store(clip)?,
                label,
                subject,
                part,
            })
        };
        let index = Index {
            format_version: VERSION,
            name: dataset.name.clone(),
            benchmark: dataset.benchmark.map(|benchmark| benchmark.name.into()),
            clips: dataset.entries.iter().zip(clips).map(listed).collect::<Result<_>>()?,
        };
        let path = self.folder.join(INDEX);
        let json = serde_json::to_vec(&index).map_err(Problem::invalid).at(&path)?;
        if fs::read(&path).is_ok_and(|earlier| earlier != json) {
            return Err(Problem::fixable("it holds another prepared set", "name a new folder")
                .at(&self.folder));
        }
        write_whole(&path, &json).at(&path)
    }

    /// The name of the clip's file in the set.
    fn store(&self, clip: &Stored) -> Result<String> {
        let folder = self.folder.join(CLIPS);
        if let Some(entry) = clip.cache_entry().filter(|entry| entry.starts_with(&folder)) {
            return Ok(files::name(entry).into());
        }
        let bytes = clip.load()?.to_bytes();
        let name = format!("{:032x}", xxh3_128(&bytes));
        write_whole(&folder.join(&name), &bytes).at(&folder)?;
        Ok(name)
    }
}

pub fn list(folder: &Path, options: &SceneOptions) -> Result<Dataset> {
    let path = folder.join(INDEX);
    if *options != SceneOptions::default() {
        let what = "a prepared set's camera and scene were fixed when it was prepared";
        return Err(Problem::fixable(what, "leave those flags out").at(folder));
    }
    let text = read_text(&path)?;
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let Versioned { format_version } =
        serde_json::from_str(&text).map_err(Problem::invalid).at(&path)?;
    if format_version > VERSION {
        return Err(clips::Error::Newer(format_version)).at(&path);
    }
    let index: Index = serde_json::from_str(&text).map_err(Problem::invalid).at(&path)?;
    let entry = |Listed { clip, file, label, subject, part }| {
        let file = folder.join(CLIPS).join(&*files::name(file.as_ref()));
        Entry { source: Source::prepared(clip, file), label, subject, part }
    };
    let benchmark = index.benchmark.as_deref().and_then(Benchmark::named);
    Ok(Dataset {
        name: index.name,
        benchmark,
        entries: index.clips.into_iter().map(entry).collect(),
    })
}
