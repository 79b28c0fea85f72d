//! What a file or folder is, by its name and its neighbours.

use crate::files::{self, visible_entries};
use crate::formats::{kinds, table};
use crate::{ClipName, Collection, Result, Scene};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// A data set's table of clips.
pub const TABLE: &str = "clips.csv";
/// A data folder's name and scene.
pub const DESCRIPTION: &str = "dataset.toml";
/// A data folder's camera.
pub const CAMERA: &str = "camera.json";

/// Whether it is an array's file or a folder, as a benchmark's clips are.
pub fn is_plain_clip(path: &Path) -> bool {
    kinds::is_plain_clip(path)
}

/// The clips in a label's folder. A sensor's file or a table counts unless it is only the source of
/// another clip of its name, or is notes among clips of another kind.
pub fn clips_in(folder: &Path, scene: &Scene) -> Result<Vec<PathBuf>> {
    let mut paths = visible_entries(folder)?;
    let plain = paths.iter().filter(|path| is_plain_clip(path));
    let plain: HashSet<_> =
        plain.filter_map(|path| path.file_stem().map(ToOwned::to_owned)).collect();
    let has_others = !plain.is_empty() || paths.iter().any(|path| kinds::is_container(path));
    let count = |kind: &&str| paths.iter().filter(|path| files::has_extension(path, kind)).count();
    let commonest = table::KINDS.into_iter().rev().max_by_key(count).filter(|_| !has_others);
    paths.retain(|path| {
        let is_table = || {
            commonest.is_some_and(|kind| files::has_extension(path, kind))
                || table::names_points(path, scene)
        };
        let is_other = || kinds::is_container(path) || kinds::is_text(path) && is_table();
        is_plain_clip(path)
            || path.file_stem().is_some_and(|stem| !plain.contains(stem)) && is_other()
    });
    Ok(paths)
}

/// Whether it is laid out as a data set rather than as one clip.
pub fn is_dataset(path: &Path) -> bool {
    let paths = visible_entries(path).unwrap_or_default();
    // Frames make a clip even beside a sub-folder, and a lone picture does not unmake a data set.
    let frames = paths.iter().filter(|path| kinds::is_frame(path)).count();
    let clips = paths.iter().filter(|path| is_plain_clip(path) && !kinds::is_frame(path)).count();
    clips > frames && !kinds::is_bag_folder(path)
        || paths.iter().any(|path| is_table(path) || is_ntu_part(path))
}

/// Whether it is a [`TABLE`].
pub fn is_table(path: &Path) -> bool {
    files::name(path).eq_ignore_ascii_case(TABLE)
}

/// Whether it is a clip of NTU RGB+D, or holds some.
pub fn is_ntu_part(path: &Path) -> bool {
    is_ntu_clip(path) || is_ntu_container(path)
}

pub(crate) fn is_ntu_clip(path: &Path) -> bool {
    ClipName::of(path).is_some_and(|name| name.collection == Collection::Ntu)
}

/// The download also has zips of colour video and skeletons.
pub(crate) fn is_ntu_container(path: &Path) -> bool {
    let name = files::name(path).to_ascii_lowercase();
    name.starts_with("nturgb")
        && name.contains("depth")
        && (files::extension(path) == "zip" || path.is_dir())
}
