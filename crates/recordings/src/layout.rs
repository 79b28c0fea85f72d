//! What a file or folder is, by its name and its neighbours.

use crate::files::{self, visible_entries};
use crate::formats::Video;
use crate::{ClipName, Collection};
use std::path::Path;

/// A data set's table of clips.
pub const TABLE: &str = "clips.csv";
/// A data folder's name and scene.
pub const DESCRIPTION: &str = "dataset.toml";
/// A data folder's camera.
pub const CAMERA: &str = "camera.json";

/// Whether a data set's listing should take this for a clip.
pub fn is_clip(path: &Path) -> bool {
    Video::is_clip(path)
}

/// Whether it is laid out as a data set rather than as one clip.
pub fn is_dataset(path: &Path) -> bool {
    let paths = visible_entries(path).unwrap_or_default();
    // Frames make a clip even beside a sub-folder, and a lone picture does not unmake a data set.
    let frames = paths.iter().filter(|path| Video::is_frame(path)).count();
    let clips = paths.iter().filter(|path| Video::is_clip(path) && !Video::is_frame(path)).count();
    clips > frames || paths.iter().any(|path| is_table(path) || is_ntu_part(path))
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
