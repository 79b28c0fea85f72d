//! Recognises a data folder's layout from its file names, and lists its clips.

mod folders;
mod table;

use crate::files::{has_extension, visible_entries};
use crate::formats::Video;
use crate::scene::{Description, Scene};
use crate::{Dataset, Problem, Result, SceneOptions};
use std::path::Path;

pub const TABLE: &str = "clips.csv";

pub fn list(folder: &Path, options: &SceneOptions) -> Result<Dataset> {
    let paths = visible_entries(folder)?;
    let scene = Scene::of_folder(folder, options)?;
    let (benchmark, entries) = match paths.iter().find(|path| is_table(path)) {
        Some(table) => (None, table::list(table, folder, scene)?),
        None => match folders::benchmark(&paths, scene)? {
            Some((benchmark, entries)) => (Some(benchmark), entries),
            None => (None, folders::by_label(&paths, scene)?),
        },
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
    let frames = paths.iter().filter(|path| has_extension(path, "png")).count();
    let clips = paths.iter().filter(|path| Video::is_clip(path)).count();
    paths.iter().any(|path| is_table(path)) || clips > frames
}

fn is_table(path: &Path) -> bool {
    crate::files::name(path).eq_ignore_ascii_case(TABLE)
}
