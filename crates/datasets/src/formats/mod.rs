//! Readers of depth video. Each streams its frames into a [`FrameSink`].

mod bin;
mod mat;
pub mod png;
mod sink;

pub use sink::{FrameSink, Order};

use crate::error::At;
use crate::files::{has_extension, visible_entries};
use crate::{Problem, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// The files of one clip.
#[derive(Clone, Debug)]
pub enum Video {
    Mat(PathBuf),
    Bin(PathBuf),
    PngFrames(Vec<PathBuf>),
}

impl Video {
    /// Whether a data set's listing should take this for a clip.
    pub fn is_clip(path: &Path) -> bool {
        has_extension(path, "mat") || has_extension(path, "bin") || path.is_dir()
    }

    pub fn at(path: &Path) -> Result<Self> {
        if fs::metadata(path).at(path)?.is_dir() {
            let mut frames = visible_entries(path)?;
            frames.retain(|frame| has_extension(frame, "png"));
            if frames.is_empty() {
                return Err(Problem::invalid("the folder holds no PNG frames").at(path));
            }
            Ok(Self::PngFrames(frames))
        } else if has_extension(path, "mat") {
            Ok(Self::Mat(path.to_owned()))
        } else if has_extension(path, "bin") {
            Ok(Self::Bin(path.to_owned()))
        } else if has_extension(path, "png") {
            Ok(Self::PngFrames(vec![path.to_owned()]))
        } else {
            let help = "a clip is a .mat or .bin file, or a folder of 16-bit PNG frames";
            Err(Problem::fixable("not a known kind of clip", help).at(path))
        }
    }

    /// The files that hold the frames which `wanted` picks from a clip's frames.
    pub fn files(&self, wanted: &Frames) -> &[PathBuf] {
        match self {
            Self::Mat(file) | Self::Bin(file) => std::slice::from_ref(file),
            Self::PngFrames(files) => wanted.of(files.len()).map_or(&[], |range| &files[range]),
        }
    }

    /// `path` names the whole clip in errors.
    pub fn read(&self, path: &Path, wanted: &Frames, sink: &mut FrameSink) -> Result<()> {
        match self {
            Self::Mat(file) => mat::read(file, wanted, sink).at(file),
            Self::Bin(file) => bin::read(file, wanted, sink).at(file),
            Self::PngFrames(files) => png::read(&files[wanted.of(files.len()).at(path)?], sink),
        }
    }
}

/// A stretch of a recording: frames from `start` up to but not including `end`, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frames {
    pub start: usize,
    pub end: Option<usize>,
}

impl Frames {
    fn of(&self, frames: usize) -> std::result::Result<std::ops::Range<usize>, Problem> {
        let (start, end) = (self.start, self.end.unwrap_or(frames));
        if start < end && end <= frames {
            Ok(start..end)
        } else {
            Err(Problem::invalid(format!("cannot take frames {start} to {end} of its {frames}")))
        }
    }
}
