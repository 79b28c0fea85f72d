//! The files that one recording was split into.

use super::store::{Place, Store};
use super::wire::Wire;
use super::{mcap, ros1, sqlite};
use crate::Problem;
use crate::files::has_extension;
use crate::formats::limits::{MAX_RATIO, read_whole};
use crate::formats::spans::Spans;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

#[derive(Debug)]
pub enum Part {
    AsRecorded(PathBuf),
    /// A file that was compressed whole cannot be read in pieces.
    Unpacked(TempPath),
}

impl Part {
    pub fn of(path: &Path) -> Result<Self, Problem> {
        if !has_extension(path, "zstd") {
            return Ok(Self::AsRecorded(path.into()));
        }
        let (most, mut copy) =
            (path.metadata()?.len().saturating_mul(MAX_RATIO), NamedTempFile::new()?);
        io::copy(&mut zstd::Decoder::new(File::open(path)?)?.take(most), &mut copy)?;
        Ok(Self::Unpacked(copy.into_temp_path()))
    }

    fn open(&self) -> Result<Box<dyn Store>, Problem> {
        let path: &Path = match self {
            Self::AsRecorded(path) => path,
            Self::Unpacked(path) => path,
        };
        let mut file = Spans::open(path)?;
        Ok(match &file.array(0)? {
            ros1::MAGIC => Box::new(ros1::Ros1::new(file)),
            sqlite::MAGIC => Box::new(sqlite::Sqlite::open(path)?),
            start if start.starts_with(::mcap::MAGIC) => Box::new(mcap::Mcap::new(file)?),
            _ => return Err(Problem::invalid("it is no bag of ROS 1, MCAP or SQLite")),
        })
    }
}

/// It keeps one of them open.
pub struct Parts<'a> {
    parts: &'a [Part],
    open: Option<(usize, Box<dyn Store>)>,
    unpacked: Vec<u8>,
}

impl<'a> Parts<'a> {
    pub fn new(parts: &'a [Part]) -> Self {
        Self { parts, open: None, unpacked: Vec::new() }
    }

    pub fn store(&mut self, number: usize) -> Result<&mut dyn Store, Problem> {
        store(self.parts, &mut self.open, number)
    }

    pub fn unpack_ahead(&mut self, (place, part): (Place, usize)) {
        let _ = self.store(part).map(|store| store.unpack_ahead(place));
    }

    pub fn message(&mut self, (place, part): (Place, usize)) -> Result<Wire<'_>, Problem> {
        match store(self.parts, &mut self.open, part)?.message(place)? {
            (bytes, true) => Ok(Wire::ros1(bytes)),
            (bytes, false) if bytes.starts_with(&ZSTD_MAGIC) => {
                self.unpacked = read_whole(zstd::Decoder::with_buffer(bytes)?, 0)?;
                Wire::cdr(&self.unpacked)
            }
            (bytes, false) => Wire::cdr(bytes),
        }
    }
}

fn store<'a>(
    parts: &[Part],
    open: &'a mut Option<(usize, Box<dyn Store>)>,
    number: usize,
) -> Result<&'a mut dyn Store, Problem> {
    let wanted = match open.take() {
        Some(open) if open.0 == number => open,
        _ => (number, parts[number].open()?),
    };
    Ok(&mut *open.insert(wanted).1)
}
