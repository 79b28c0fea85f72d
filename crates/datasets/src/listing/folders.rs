//! Data sets whose labels are in their file or folder names.

use crate::Entry;
use crate::benchmark::Benchmark;
use recordings::files;
use recordings::layout::{clips_in, is_plain_clip};
use recordings::{ClipName, Problem, Result, Scene, Source};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// `None` if no file has a benchmark's name.
pub fn benchmark(
    paths: &[PathBuf],
    scene: &Arc<Scene>,
) -> Result<Option<(&'static Benchmark, Vec<Entry>)>> {
    let Some(ClipName { collection, .. }) = paths.iter().find_map(|path| ClipName::of(path)) else {
        return Ok(None);
    };
    // Keyed, so that a clip which is there as both `.bin` and `.mat` counts once.
    let (benchmark, mut entries) = (Benchmark::of(collection), BTreeMap::new());
    for path in paths.iter().filter(|path| is_plain_clip(path) && !path.is_dir()) {
        let name = ClipName::of(path).filter(|name| name.collection == collection);
        let Some(name) = name else {
            let what =
                format!("not named like a clip of {}, as those beside it are", benchmark.name);
            return Err(Problem::fixable(what, "rename it or move it away").at(path));
        };
        entries.insert(name.order(), entry_of(&name, Source::recorded(path.clone(), scene)));
    }
    Ok(Some((benchmark, entries.into_values().collect())))
}

/// `DIR/<label>/<clip>`.
pub fn by_label(paths: &[PathBuf], scene: &Arc<Scene>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for folder in paths.iter().filter(|path| path.is_dir()) {
        let clips = clips_in(folder, scene)?;
        if clips.is_empty() {
            let help = "each clip of a label is a file, such as a .npy, a .csv or a bag, or its own folder of frames";
            return Err(Problem::fixable("this label's folder holds no clips", help).at(folder));
        }
        entries.extend(clips.into_iter().map(|path| Entry {
            source: Source::recorded(path, scene),
            label: files::name(folder).into_owned(),
            subject: None,
            part: None,
        }));
    }
    Ok(entries)
}

/// A benchmark's clip, as its name describes it.
pub fn entry_of(name: &ClipName, source: Source) -> Entry {
    let label = Benchmark::of(name.collection).label(name).into();
    Entry { source, label, subject: Some(name.subject.to_string()), part: None }
}
