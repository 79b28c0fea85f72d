//! Which files are clips and which are frames, by their names.

use super::{png, table};
use crate::files::{self, extension, has_extension, visible_entries};
use crate::time::names::sort_decimals;
use crate::{Problem, Result};
use std::path::{Path, PathBuf};

const FRAMES: [&str; 8] = ["png", "tif", "tiff", "ply", "pcd", "npy", "exr", "raw"];
const ARRAYS: [&str; 4] = ["mat", "bin", "npy", "npz"];
const BAGS: [&str; 3] = ["bag", "mcap", "db3"];
/// What a ROS 2 bag's folder has beside its files.
const BAG_METADATA: &str = "metadata.yaml";

/// An array, or a folder.
pub fn is_plain_clip(path: &Path) -> bool {
    ARRAYS.contains(&&*extension(path)) || path.is_dir()
}

/// A file that a sensor's own recorder writes.
pub fn is_container(path: &Path) -> bool {
    is_bag(path) || has_extension(path, "mkv")
}

pub fn is_bag(path: &Path) -> bool {
    let unpacked = if has_extension(path, "zstd") { &path.with_extension("") } else { path };
    BAGS.contains(&&*extension(unpacked))
}

/// Whether it could be a table of points. It may as well be notes.
pub fn is_text(path: &Path) -> bool {
    table::KINDS.contains(&&*extension(path))
}

pub fn is_frame(path: &Path) -> bool {
    FRAMES.contains(&&*extension(path))
        || is_text(path) && files::name(path).contains(|letter: char| letter.is_ascii_digit())
}

pub fn is_bag_folder(folder: &Path) -> bool {
    folder.join(BAG_METADATA).exists() && bag_files(folder).is_ok_and(|files| !files.is_empty())
}

pub fn bag_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = visible_entries(folder)?;
    // A file that has been unpacked beside its original is the same part.
    paths.retain(|path| {
        is_bag(path) && !(has_extension(path, "zstd") && path.with_extension("").exists())
    });
    Ok(paths)
}

/// The files of the folder's commonest kind of frame, in order. So a preview among clouds is none.
pub fn frames_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = visible_entries(folder)?;
    paths.retain(|path| is_frame(path));
    let of_kind = |kind| paths.iter().filter(move |path| has_extension(path, kind));
    let count = |kind| of_kind(kind).count();
    // RealSense's viewer saves a coloured picture and a table of metadata with each raw frame.
    let is_preview = |kind| {
        kind == "png"
            && count("raw") + count("exr") > 0
            && of_kind(kind).next().is_some_and(|path| !png::is_depth(path))
    };
    let pictures =
        FRAMES.into_iter().filter(|kind| !is_preview(kind)).map(|kind| (count(kind), kind));
    let mut kinds: Vec<_> = pictures.collect();
    let most = kinds.iter().map(|kind| kind.0).max().unwrap_or(0);
    // Tables beside frames of another kind are notes on them, unless those are only a few.
    kinds.extend(
        table::KINDS.map(|kind| (count(kind), kind)).into_iter().filter(|kind| kind.0 > 4 * most),
    );
    kinds.sort_unstable();
    let [.., (fewer, other), (most, kind)] = kinds[..] else { return Ok(Vec::new()) };
    if fewer > 0 && fewer == most {
        let what = format!("it holds as many .{other} as .{kind} frames");
        return Err(Problem::fixable(what, "keep each kind in a folder of its own").at(folder));
    }
    let mut frames: Vec<_> = of_kind(kind).filter(|_| most > 0).cloned().collect();
    sort_decimals(&mut frames);
    Ok(frames)
}
