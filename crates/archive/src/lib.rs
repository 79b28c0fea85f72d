//! Safetensors files with a versioned header, written atomically and read strictly.
//!
//! Model files and checkpoints are both of this kind. The header is JSON, under the metadata key
//! `pointact`; it is one key because the order of several would differ from save to save.
//! It holds a checksum of the rest of itself and of every tensor. A file may have none.

use graph::Weights;
use ndarray::ArrayD;
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};
use xxhash_rust::xxh3::Xxh3;

const KEY: &str = "pointact";
const CHECKSUM: &str = "checksum";

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", printable::name(path))]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: String,
}

/// What a file says besides its tensors.
pub trait Header: Serialize + DeserializeOwned {
    /// What the file is, in a word.
    const FORMAT: &'static str;
    /// The version that is written, and the newest that is read.
    const VERSION: u32;
}

#[derive(Deserialize, Serialize)]
struct Versioned<H> {
    format: String,
    format_version: u32,
    #[serde(flatten)]
    header: H,
}

/// Replaces the file in one step, so that a crash leaves the old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut aside = path.as_os_str().to_owned();
        aside.push(".partial");
        let mut file = fs::File::create(&aside)?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        written
            .and_then(|()| fs::rename(&aside, path))
            .inspect_err(|_| drop(fs::remove_file(&aside)))
    };
    write().map_err(|error| problem(path, format_args!("cannot write: {error}")))
}

/// Saves `f32` tensors and their header.
pub fn save<H: Header>(path: &Path, header: &H, tensors: &Weights) -> Result<()> {
    let arrays: Vec<_> =
        tensors.iter().map(|(name, array)| (name, array.as_standard_layout())).collect();
    let serialize = || -> std::result::Result<_, Box<dyn std::error::Error>> {
        let versioned = Versioned { format: H::FORMAT.into(), format_version: H::VERSION, header };
        let mut views = Vec::new();
        for (name, array) in &arrays {
            let bytes = bytemuck::cast_slice(array.as_slice().unwrap_or_default());
            views.push((name, TensorView::new(Dtype::F32, array.shape().into(), bytes)?));
        }
        // Through text, as a reader meets it: an `f32` is then the `f64` of its short form.
        let mut json: Value = serde_json::to_string(&versioned)?.parse()?;
        json[CHECKSUM] =
            checksum(&json, views.iter().map(|(name, view)| (name.as_str(), view))).into();
        let metadata = HashMap::from([(KEY.to_owned(), json.to_string())]);
        Ok(safetensors::serialize(views, Some(metadata))?)
    };
    write_atomically(path, &serialize().map_err(|error| problem(path, error))?)
}

/// `tensors` are in the order of their names.
fn checksum<'a>(
    header: &Value,
    tensors: impl Iterator<Item = (&'a str, &'a TensorView<'a>)>,
) -> String {
    let (mut hasher, mut header) = (Xxh3::new(), header.clone());
    header.sort_all_objects();
    hasher.update(header.to_string().as_bytes());
    for (name, view) in tensors {
        hasher.update(name.as_bytes());
        view.shape().iter().for_each(|&size| hasher.update(&(size as u64).to_le_bytes()));
        hasher.update(view.data());
    }
    format!("{:032x}", hasher.digest128())
}

/// A file that has been read.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    bytes: Vec<u8>,
    json: Value,
}

impl Archive {
    /// Reads a file, and refuses one of another format or a newer version.
    pub fn open<H: Header>(path: &Path) -> Result<(Self, H)> {
        Self::of(path, read(path).map_err(|error| problem(path, error))?)
    }

    /// The same for one that is in memory. `path` names it in errors.
    pub fn of<H: Header>(path: &Path, bytes: Vec<u8>) -> Result<(Self, H)> {
        let (_, metadata) = SafeTensors::read_metadata(&bytes).map_err(|error| {
            problem(path, format_args!("cut short, or not a {} file ({error})", H::FORMAT))
        })?;
        let json = metadata.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let json = json.ok_or_else(|| problem(path, "not written by pointact"))?;
        let damaged = |error| problem(path, format_args!("its header is damaged: {error}"));

        let json: Value = json.parse().map_err(damaged)?;
        let Versioned { format, format_version, header } =
            Versioned::<Value>::deserialize(&json).map_err(damaged)?;
        if format != H::FORMAT {
            return Err(problem(path, format_args!("it is a {format}, not a {}", H::FORMAT)));
        } else if format_version > H::VERSION {
            let advice = "needs a newer pointact";
            return Err(problem(
                path,
                format_args!("its format version {format_version} {advice}"),
            ));
        }
        Ok((Self { path: path.to_owned(), bytes, json }, H::deserialize(header).map_err(damaged)?))
    }

    /// Refuses a file whose content has changed since it was written.
    pub fn verify(&self) -> Result<()> {
        let mut header = self.json.clone();
        let Some(expected) = header.as_object_mut().and_then(|keys| keys.remove(CHECKSUM)) else {
            return Ok(());
        };
        let stored = SafeTensors::deserialize(&self.bytes).map_err(|e| problem(&self.path, e))?;
        let tensors: BTreeMap<_, _> = stored.iter().collect();
        if expected == checksum(&header, tensors.iter().map(|(name, view)| (*name, view))) {
            return Ok(());
        }
        Err(problem(&self.path, "it is damaged: its checksum does not match"))
    }

    /// All of its tensors, which must be `f32`.
    pub fn tensors(&self) -> Result<Weights> {
        let stored = SafeTensors::deserialize(&self.bytes).map_err(|e| problem(&self.path, e))?;
        let array = |(name, view): (&str, TensorView)| {
            let values = view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            match ArrayD::from_shape_vec(view.shape(), values.collect()) {
                Ok(array) if view.dtype() == Dtype::F32 => Ok((name.into(), array)),
                _ => {
                    let (name, kind, shape) = (printable::name(name), view.dtype(), view.shape());
                    Err(problem(
                        &self.path,
                        format!("tensor `{name}` is {kind:?} {shape:?}, not F32"),
                    ))
                }
            }
        };
        stored.iter().map(array).collect()
    }
}

/// The whole file, unless its first bytes show it to be something else, such as a long video.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
    // The header's length, and then its opening brace.
    if (&file).take(9).read_to_end(&mut bytes)? == 9 && bytes[4..] == *b"\0\0\0\0{" {
        (&file).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// An error about a file.
pub fn problem(path: &Path, what: impl fmt::Display) -> Error {
    Error { path: path.to_owned(), problem: what.to_string() }
}
