//! NTU RGB+D: a folder of PNG frames for each clip, unpacked or in the official zips.

use crate::error::At;
use crate::files::visible_entries;
use crate::formats::{Member, Zip, ZippedFrames};
use crate::layout::{is_ntu_clip as is_clip, is_ntu_container as is_container};
use crate::time::names;
use crate::{Problem, Result, Scene, Source};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How deep clips lie when each zip is unpacked into a folder of its own.
const LEVELS: usize = 3;

/// The clips among some paths, and in those of them that are NTU's folders and zip files.
pub fn clips(paths: &[PathBuf], scene: &Arc<Scene>) -> Result<Vec<Source>> {
    sources(paths, LEVELS, scene)
}

fn sources(paths: &[PathBuf], levels: usize, scene: &Arc<Scene>) -> Result<Vec<Source>> {
    let clips = paths.iter().filter(|path| is_clip(path));
    let mut found: Vec<_> = clips.map(|clip| Source::recorded(clip.clone(), scene)).collect();
    let containers = paths.iter().filter(|path| is_container(path));
    let (folders, zips): (Vec<_>, Vec<_>) = containers.partition(|path| path.is_dir());
    for folder in folders.into_iter().filter(|_| levels > 1) {
        found.extend(sources(&visible_entries(folder)?, levels - 1, scene)?);
    }
    let zips: Vec<_> = zips.par_iter().map(|zip| zipped(zip, scene).at(zip)).collect();
    zips.into_iter().try_for_each(|zip| zip.map(|sources| found.extend(sources)))?;
    Ok(found)
}

fn zipped(path: &Path, scene: &Arc<Scene>) -> std::result::Result<Vec<Source>, Problem> {
    let zip = Arc::new(Zip::open(path)?);
    let mut clips = BTreeMap::<String, Vec<(u32, Member)>>::new();
    zip.for_each_member(|name, member| {
        let Some((clip, frame)) = name.rsplit_once('/') else { return };
        let Some(number) = frame_number(frame) else { return };
        match clips.get_mut(clip) {
            Some(frames) => frames.push((number, member)),
            None => drop(clips.insert(clip.into(), vec![(number, member)])),
        }
    })?;
    let source = |(clip, mut frames): (String, Vec<(u32, Member)>)| {
        frames.sort_by_key(|frame| frame.0);
        let skips = frames.array_windows().any(|[before, after]| after.0 - before.0 != 1);
        let numbers = frames.iter().take_while(|_| skips).map(|frame| frame.0.to_string().into());
        let steps = names::steps(&numbers.collect::<Vec<_>>()).into();
        let frames =
            ZippedFrames { zip: zip.clone(), steps, frames: frames.iter().map(|f| f.1).collect() };
        Source::zipped(path.join(clip), frames, scene)
    };
    Ok(clips.into_iter().filter(|(clip, _)| is_clip(clip.as_ref())).map(source).collect())
}

/// Of `MDepth-00000001.png` or `Depth-00000001.png`.
fn frame_number(name: &str) -> Option<u32> {
    name.trim_start_matches('M').strip_prefix("Depth-")?.strip_suffix(".png")?.parse().ok()
}
