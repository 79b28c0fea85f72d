//! A folder of motion capture.

use bodies::Motion;
use rayon::prelude::*;
use recordings::files::{read_text, visible_entries};
use recordings::{At, Problem, Result};
use std::path::{Path, PathBuf};

/// How deep takes may lie in sub-folders.
const LEVELS: usize = 4;

/// The motion of a BVH file, or of each one in a folder and those below it. There, a
/// skeleton with no frames is passed over.
pub fn read_captures(path: &Path) -> Result<Vec<(Motion, PathBuf)>> {
    let files = if path.is_dir() { files_in(path, LEVELS)? } else { vec![path.into()] };
    let read = |file: PathBuf| match Motion::from_bvh(&read_text(&file)?) {
        Err(bodies::Error::NoFrames) if file != path => Ok(None),
        motion => Ok(Some((motion.map_err(Problem::invalid).at(&file)?, file))),
    };
    let captures: Vec<_> =
        files.into_par_iter().filter_map(|file| read(file).transpose()).collect::<Result<_>>()?;
    if captures.is_empty() {
        Err(Problem::invalid("it holds no .bvh file with frames").at(path))
    } else {
        Ok(captures)
    }
}

fn files_in(folder: &Path, levels: usize) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in visible_entries(folder)? {
        if path.is_dir() && levels > 1 {
            files.extend(files_in(&path, levels - 1)?);
        } else if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("bvh")) {
            files.push(path);
        }
    }
    Ok(files)
}

/// One take in twenty, which is only scored on, or else the others. They come in runs of ten, since
/// neighbouring takes are often of one person doing one thing.
pub fn held_out(motions: &[Motion], held_out: bool) -> impl Iterator<Item = &Motion> {
    motions
        .iter()
        .enumerate()
        .filter(move |(number, _)| (number / 10 % 20 == 10) == held_out)
        .map(|take| take.1)
}
