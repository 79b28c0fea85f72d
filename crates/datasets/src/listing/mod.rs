//! Recognises a data folder's layout from its file names, and lists its clips.

mod folders;
mod ntu;
mod table;

use crate::benchmark::Benchmark;
use crate::{Dataset, Result, prepared};
use recordings::files::visible_entries;
use recordings::layout::{TABLE, is_ntu_part, is_table};
use recordings::{Collection, Problem, Scene, SceneOptions};
use std::path::Path;
use std::sync::Arc;

impl Dataset {
    /// Lists a folder that holds a `clips.csv`, a benchmark's files, a folder for each label,
    /// or a [prepared set](crate::PreparedSet).
    pub fn open(folder: impl AsRef<Path>, scene: &SceneOptions) -> Result<Self> {
        Ok(list(folder.as_ref(), scene)?)
    }
}

fn list(folder: &Path, options: &SceneOptions) -> recordings::Result<Dataset> {
    if folder.join(prepared::INDEX).exists() {
        return prepared::list(folder, options);
    }
    let mut paths = visible_entries(folder)?;
    let scene = &Arc::new(Scene::of_folder(folder, options)?);
    // The empty room may be kept beside the labels' folders, and is not one of them.
    if let Some(background) = scene.background_path().and_then(|path| path.canonicalize().ok()) {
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
    } else if paths.iter().any(|path| is_ntu_part(path)) {
        (Some(Benchmark::of(Collection::Ntu)), ntu::list(folder, &paths, scene)?)
    } else if let Some((benchmark, entries)) = folders::benchmark(&paths, scene)? {
        (Some(benchmark), entries)
    } else {
        (None, folders::by_label(&paths, scene)?)
    };
    if entries.is_empty() {
        let help = format!("a data set is DIR/<label>/<clip>, DIR/{TABLE}, or a benchmark's files");
        return Err(Problem::fixable("no clips found", help).at(folder));
    }
    let name = benchmark.map(|b| b.name.into()).or(Scene::name_in(folder)?);
    Ok(Dataset { name: name.unwrap_or_else(|| "own".into()), entries, benchmark })
}
