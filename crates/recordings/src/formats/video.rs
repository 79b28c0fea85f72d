use super::limits::read_whole_file;
use super::mkv::Mkv;
use super::{
    Capture, Frames, OwnedCapture, Request, Visit, bin, kinds, mat, npy, pcd, ply, png, raw, table,
    tiff,
};
use crate::error::At;
use crate::files::extension;
use crate::time::names;
use crate::{Problem, Result, Scene, Step};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

/// Frames of a folder that are held at once.
const AT_ONCE: usize = 4;

/// A file for each frame, and each one's step.
pub type FrameFiles<'a> = (&'a [PathBuf], &'a [Step]);

/// The files of one clip, and where its frames lie in them.
#[derive(Debug)]
pub struct Video {
    files: Vec<PathBuf>,
    index: Index,
}

#[derive(Debug)]
enum Index {
    /// One file, whose reader finds its way alone.
    None,
    /// A file for each frame, and what their names say of their times.
    Folder(Vec<Step>),
    Pages(Vec<u64>),
    Table(Vec<table::Start>),
    Mkv(Mkv),
    #[cfg(feature = "sensors")]
    Bag(super::bag::Bag),
}

impl Video {
    /// The files of the clip at `path`, without a look into them.
    pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
        if !fs::metadata(path).at(path)?.is_dir() {
            return Ok(vec![path.into()]);
        }
        let mut files =
            if kinds::is_bag_folder(path) { Vec::new() } else { kinds::frames_in(path)? };
        if files.is_empty() {
            files = kinds::bag_files(path)?;
            if files.len() > 1 && !kinds::is_bag_folder(path) {
                let what =
                    "it holds several bags, and no metadata.yaml that makes them one recording";
                return Err(Problem::fixable(what, "name one of them").at(path));
            }
        }
        let help = "frames are PNG, TIFF, EXR, PLY, PCD, .npy, .raw or numbered tables";
        let none = || Problem::fixable("the folder holds no frames", help).at(path);
        (!files.is_empty()).then_some(files).ok_or_else(none)
    }

    pub fn at(path: &Path, scene: &Scene) -> Result<Self> {
        let files = Self::files_at(path)?;
        let index = match &*extension(&files[0]) {
            #[cfg(feature = "sensors")]
            _ if kinds::is_bag(&files[0]) => {
                Index::Bag(super::bag::Bag::open(path, &files, scene)?)
            }
            #[cfg(not(feature = "sensors"))]
            _ if kinds::is_bag(&files[0]) => return Err(Problem::needs_sensors().at(path)),
            _ if files[0] != path => Index::Folder(names::steps(&files)),
            "mkv" => Index::Mkv(Mkv::open(path, scene.topic.as_deref()).at(path)?),
            "tif" | "tiff" => Index::Pages(tiff::pages(path).at(path)?),
            _ => Index::None,
        };
        Ok(Self { files, index })
    }

    /// The same, made ready for reading many stretches of it.
    pub fn indexed(mut self, scene: &Scene) -> Result<Self> {
        if let (Index::None, file) = (&self.index, &self.files[0])
            && kinds::is_text(file)
        {
            self.index = Index::Table(table::starts(file, scene).at(file)?);
        }
        Ok(self)
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// If there is a file for each frame: those that are `wanted`, and their steps.
    pub fn frame_files(
        &self,
        wanted: &Frames,
    ) -> std::result::Result<Option<FrameFiles<'_>>, Problem> {
        let Index::Folder(steps) = &self.index else { return Ok(None) };
        let range = wanted.of(steps.len())?;
        Ok(Some((&self.files[range.clone()], &steps[range])))
    }

    /// `path` names the whole clip in errors.
    pub fn read(&self, path: &Path, wanted: &Frames, scene: &Scene, visit: Visit) -> Result<()> {
        if let Some((files, steps)) = self.frame_files(wanted).at(path)? {
            return read_frames(files, steps, scene, visit);
        }
        let request = Request { wanted: Some(*wanted), scene };
        match &self.index {
            Index::None | Index::Folder(_) => read_file(path, request, visit),
            Index::Pages(pages) => tiff::read(path, pages, request, visit),
            Index::Table(starts) => table::read(path, starts, request, visit),
            Index::Mkv(mkv) => mkv.read(path, request, visit),
            #[cfg(feature = "sensors")]
            Index::Bag(bag) => bag.read(request, visit),
        }
        .at(path)
    }
}

/// Decodes a few frames at a time on all threads, and hands them on in order.
fn read_frames(files: &[PathBuf], steps: &[Step], scene: &Scene, visit: Visit) -> Result<()> {
    let decode = |(file, &step): (&PathBuf, &Step)| {
        let mut owned = None;
        read_frame(file, step, scene, &mut |capture| {
            owned = Some(OwnedCapture::of(capture));
            Ok(())
        })
        .map(|()| owned)
    };
    for (files, steps) in files.chunks(AT_ONCE).zip(steps.chunks(AT_ONCE)) {
        let frames: Vec<_> = files.par_iter().zip(steps).map(decode).collect();
        for (file, frame) in files.iter().zip(frames) {
            frame?.iter().try_for_each(|frame| visit(frame.view())).at(file)?;
        }
    }
    Ok(())
}

/// Reads a file that is one frame of a folder.
pub fn read_frame(file: &Path, step: Step, scene: &Scene, visit: Visit) -> Result<()> {
    let request = Request { wanted: None, scene };
    read_file(file, request, &mut |capture| visit(Capture { step, ..capture })).at(file)
}

fn read_file(path: &Path, request: Request, visit: Visit) -> std::result::Result<(), Problem> {
    let one_frame = || request.frames(1).and_then(|_| read_whole_file(path));
    match &*extension(path) {
        "bin" => bin::read(path, request, visit),
        "mat" => mat::read(path, request, visit),
        "npy" => npy::read(path, request, visit),
        "npz" => npy::read_zipped(path, request, visit),
        "raw" => raw::read(path, request, visit),
        "tif" | "tiff" => tiff::read(path, &tiff::pages(path)?, request, visit),
        "png" => png::read(&one_frame()?, visit),
        "pcd" => pcd::read(&one_frame()?, request.scene, visit),
        "ply" => ply::read(&one_frame()?, request.scene, visit),
        "exr" => cfg_select! {
            feature = "sensors" => super::exr::read(&one_frame()?, visit),
            _ => Err(Problem::needs_sensors()),
        },
        kind if table::KINDS.contains(&kind) => table::read(path, &[], request, visit),
        _ => Err(Problem::fixable(
            "not a known kind of clip",
            "a clip is a ROS bag, an .mkv, .mat, .npy, .npz, .bin, .raw or .csv file, or a folder of frames",
        )),
    }
}
