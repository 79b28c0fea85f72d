//! A data set as prepared clips, which can be moved and trained on without the recordings.

use crate::benchmark::Benchmark;
use crate::{Cache, Dataset, Entry, Part, Stored};
use recordings::files::{self, read_text, visible_entries, write_whole};
use recordings::{At, Problem, Result, Row, SceneOptions, Source};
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
    /// Of all the rest. An index may have none.
    checksum: Option<String>,
}

impl Index {
    fn checksum(&self) -> String {
        let content = (self.format_version, &self.name, &self.benchmark, &self.clips);
        format!("{:032x}", xxh3_128(&serde_json::to_vec(&content).unwrap_or_default()))
    }

    fn lists_the_same(&self, other: &Self) -> bool {
        let same = |(a, b): (&Listed, &Listed)| {
            (&a.clip, &a.file, &a.label, &a.subject, a.part)
                == (&b.clip, &b.file, &b.label, &b.subject, b.part)
        };
        (&self.name, self.clips.len()) == (&other.name, other.clips.len())
            && self.clips.iter().zip(&other.clips).all(same)
    }
}

#[derive(Deserialize, Serialize)]
struct Listed {
    /// The recording's path, within its data folder.
    clip: PathBuf,
    file: String,
    label: String,
    subject: Option<String>,
    part: Option<Part>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<Row>,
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
                row: source.row(),
            })
        };
        let mut index = Index {
            format_version: VERSION,
            name: dataset.name.clone(),
            benchmark: dataset.benchmark.map(|benchmark| benchmark.name.into()),
            clips: dataset.entries.iter().zip(clips).map(listed).collect::<Result<_>>()?,
            checksum: None,
        };
        index.checksum = Some(index.checksum());
        let path = self.folder.join(INDEX);
        let json = serde_json::to_vec(&index).map_err(Problem::invalid).at(&path)?;
        let earlier = fs::read(&path).map(|bytes| serde_json::from_slice::<Index>(&bytes));
        if earlier.is_ok_and(|earlier| !earlier.is_ok_and(|earlier| earlier.lists_the_same(&index)))
        {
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
        return Err(Problem::fixable(what, "leave those settings out").at(folder));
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
    if index.checksum.as_ref().is_some_and(|checksum| *checksum != index.checksum()) {
        return Err(Problem::invalid("it is damaged: its checksum does not match").at(&path));
    }
    let entry = |Listed { clip, file, label, subject, part, row }| {
        let file = folder.join(CLIPS).join(&*files::name(file.as_ref()));
        Entry { source: Source::prepared(clip, file).listed_on(row), label, subject, part }
    };
    let benchmark = index.benchmark.as_deref().and_then(Benchmark::named);
    Ok(Dataset {
        name: index.name,
        benchmark,
        entries: index.clips.into_iter().map(entry).collect(),
    })
}
