//! NTU RGB+D.

use super::folders::entry_of;
use crate::Entry;
use recordings::{ClipName, Problem, Result, Scene, Source, ntu};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn list(folder: &Path, paths: &[PathBuf], scene: &Arc<Scene>) -> Result<Vec<Entry>> {
    let sources = ntu::clips(paths, scene)?;
    let masked = |source: &Source| {
        source
            .path()
            .strip_prefix(folder)
            .is_ok_and(|path| path.to_string_lossy().contains("masked"))
    };
    if sources.iter().any(masked) && !sources.iter().all(masked) {
        let help = "keep each kind in a folder of its own";
        return Err(Problem::fixable("it holds both masked and full depth", help).at(folder));
    }
    // A clip that is there twice counts once. Zips come last, as unpacking may be unfinished.
    let mut entries = BTreeMap::new();
    for source in sources {
        if let Some(name) = ClipName::of(source.path()) {
            entries.insert(name.order(), entry_of(&name, source));
        }
    }
    Ok(entries.into_values().collect())
}
