use super::limits::{MAX_FRAMES, read_whole_file};
use super::stack::Request;
use super::{Frame, Visit, bin, mat, npy, pcd, ply, png, tiff};
use crate::error::At;
use crate::files::{extension, has_extension, visible_entries};
use crate::{Problem, Result};
use depth2cloud::Camera;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

const FRAME_KINDS: [&str; 6] = ["png", "tif", "tiff", "ply", "pcd", "npy"];
const CLIP_KINDS: [&str; 4] = ["mat", "bin", "npy", "npz"];

/// The files of one clip.
#[derive(Clone, Debug)]
pub enum Video {
    File(PathBuf),
    Folder(Vec<PathBuf>),
    /// A TIFF whose pages have been found.
    Pages(PathBuf, Vec<u64>),
}

impl Video {
    /// Whether a data set's listing should take this for a clip.
    pub fn is_clip(path: &Path) -> bool {
        CLIP_KINDS.contains(&&*extension(path)) || path.is_dir()
    }

    pub fn is_frame(path: &Path) -> bool {
        FRAME_KINDS.contains(&&*extension(path))
    }

    pub fn at(path: &Path) -> Result<Self> {
        if fs::metadata(path).at(path)?.is_dir() {
            let frames = Self::frames_in(path)?;
            let none = || {
                Problem::invalid("the folder holds no PNG, TIFF, PLY, PCD or .npy frames").at(path)
            };
            (!frames.is_empty()).then_some(Self::Folder(frames)).ok_or_else(none)
        } else {
            Ok(Self::File(path.into()))
        }
    }

    /// The same, made ready for reading many stretches of it.
    pub fn indexed(self) -> Result<Self> {
        match self {
            Self::File(file) if matches!(&*extension(&file), "tif" | "tiff") => {
                let pages = tiff::pages(&file).at(&file)?;
                Ok(Self::Pages(file, pages))
            }
            other => Ok(other),
        }
    }

    /// The files of the folder's commonest kind of frame, so that a preview among clouds is none.
    pub fn frames_in(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = visible_entries(folder)?;
        let count = |kind| paths.iter().filter(|path| has_extension(path, kind)).count();
        let mut kinds = FRAME_KINDS.map(|kind| (count(kind), kind));
        kinds.sort();
        let [.., (fewer, other), (most, kind)] = kinds;
        if fewer > 0 && fewer == most {
            let what = format!("it holds as many .{other} as .{kind} frames");
            return Err(Problem::fixable(what, "keep each kind in a folder of its own").at(folder));
        }
        paths.retain(|path| has_extension(path, kind));
        Ok(paths)
    }

    /// The files that hold the frames which `wanted` picks from a clip's frames.
    pub fn files(&self, wanted: &Frames) -> &[PathBuf] {
        match self {
            Self::File(file) | Self::Pages(file, _) => std::slice::from_ref(file),
            Self::Folder(files) => wanted.of(files.len()).map_or(&[], |range| &files[range]),
        }
    }

    /// The same, if there is one for each frame.
    pub fn frame_files(
        &self,
        wanted: &Frames,
    ) -> std::result::Result<Option<Vec<PathBuf>>, Problem> {
        let Self::Folder(files) = self else { return Ok(None) };
        Ok(Some(files[wanted.of(files.len())?].into()))
    }

    /// `path` names the whole clip in errors. A `camera` tells which of an array's axes is time.
    pub fn read(
        &self,
        path: &Path,
        wanted: &Frames,
        camera: Option<Camera>,
        visit: Visit,
    ) -> Result<()> {
        let request = Request { wanted: Some(*wanted), camera };
        match self {
            Self::File(file) => read_file(file, request, visit).at(file),
            Self::Pages(file, pages) => tiff::read(file, pages, request, visit).at(file),
            Self::Folder(files) => {
                files[wanted.of(files.len()).at(path)?].iter().try_for_each(|file| {
                    read_file(file, Request { wanted: None, camera }, visit).at(file)
                })
            }
        }
    }
}

fn read_file(path: &Path, request: Request, visit: Visit) -> std::result::Result<(), Problem> {
    let kind = extension(path);
    if ["png", "ply", "pcd"].contains(&&*kind) {
        request.frames(1)?;
    }
    match &*kind {
        "bin" => bin::read(path, request, visit),
        "mat" => mat::read(path, request, visit),
        "npy" => npy::read(path, request, visit),
        "npz" => npy::read_zipped(path, request, visit),
        "tif" | "tiff" => tiff::read(path, &tiff::pages(path)?, request, visit),
        "png" => png::read(&read_whole_file(path)?, visit),
        "pcd" => visit(Frame::Points(&pcd::read(&read_whole_file(path)?)?)),
        "ply" => visit(Frame::Points(&ply::read(&read_whole_file(path)?)?)),
        _ => Err(Problem::fixable(
            "not a known kind of clip",
            "a clip is a .mat, .npy, .npz or .bin file, or a folder of PNG, TIFF, PLY, PCD or .npy frames",
        )),
    }
}

/// A stretch of a recording: frames from `start` up to but not including `end`, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frames {
    /// The first.
    pub start: usize,
    /// With none, it goes on to the end.
    pub end: Option<usize>,
}

impl Frames {
    pub(super) fn of(&self, frames: usize) -> std::result::Result<Range<usize>, Problem> {
        let (start, end) = (self.start, self.end.unwrap_or(frames));
        if start >= end || end > frames {
            Err(Problem::invalid(format!("cannot take frames {start} to {end} of its {frames}")))
        } else if end - start > MAX_FRAMES {
            let what = format!("its {} frames are past the limit of {MAX_FRAMES}", end - start);
            Err(Problem::fixable(what, "cut it into clips with `start` and `end`"))
        } else {
            Ok(start..end)
        }
    }
}
