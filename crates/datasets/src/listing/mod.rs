//! Recognises a data folder's layout from its file names, and lists its clips.

mod folders;
mod ntu;
mod table;

use crate::benchmark::NTU;
use crate::files::{self, visible_entries};
use crate::formats::Video;
use crate::scene::{Description, Scene};
use crate::{Dataset, Problem, Result, SceneOptions, prepared};
use std::path::Path;
use std::sync::Arc;

pub const TABLE: &str = "clips.csv";

pub fn list(folder: &Path, options: &SceneOptions) -> Result<Dataset> {
    if folder.join(prepared::INDEX).exists() {
        return prepared::list(folder, options);
    }
    let mut paths = visible_entries(folder)?;
    let scene = &Arc::new(Scene::of_folder(folder, options)?);
    // The empty room may be kept beside the labels' folders, and is not one of them.
    if let Some(background) =
        scene.background_path.as_deref().and_then(|path| path.canonicalize().ok())
    {
        let holds_only_it = |path: &Path| {
            background.parent() == Some(path)
                && visible_entries(path).is_ok_and(|all| all.len() == 1)
        };
        paths.retain(|path| {
            !path.canonicalize().is_ok_and(|path| path == background || holds_only_it(&path))
        });
    }

    let (benchmark, entries) = if let Some(table) = paths.iter().find(|path| is_table(path)) {
        (None, table::list(table, folder, scene)?)
    } else if paths.iter().any(|path| ntu::is_part(path)) {
        (Some(&NTU), ntu::list(folder, &paths, scene)?)
    } else if let Some((benchmark, entries)) = folders::benchmark(&paths, scene)? {
        (Some(benchmark), entries)
    } else {
        (None, folders::by_label(&paths, scene)?)
    };
    if entries.is_empty() {
        let help = format!("a data set is DIR/<label>/<clip>, DIR/{TABLE}, or a benchmark's files");
        return Err(Problem::fixable("no clips found", help).at(folder));
    }
    let name = benchmark.map(|b| b.name.into()).or(Description::of(folder)?.name);
    Ok(Dataset { name: name.unwrap_or_else(|| "own".into()), entries, benchmark })
}

pub fn is_dataset(path: &Path) -> bool {
    let paths = visible_entries(path).unwrap_or_default();
    // Frames make a clip even beside a sub-folder, and a lone picture does not unmake a data set.
    let frames = paths.iter().filter(|path| Video::is_frame(path)).count();
    let clips = paths.iter().filter(|path| Video::is_clip(path) && !Video::is_frame(path)).count();
    clips > frames || paths.iter().any(|path| is_table(path) || ntu::is_part(path))
}

pub fn is_table(path: &Path) -> bool {
    files::name(path).eq_ignore_ascii_case(TABLE)
}
