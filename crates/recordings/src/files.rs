//! What every reader asks of the file system.

use crate::error::At;
use crate::formats::limits::read_whole_file;
use crate::{Problem, Result};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Reads a UTF-8 text file, without the byte-order mark that Windows programs may add.
pub fn read_text(path: &Path) -> Result<String> {
    let text = String::from_utf8(read_whole_file(path).at(path)?);
    let not_utf8 = |_| Problem::fixable("it is not UTF-8 text", "save it as UTF-8").at(path);
    Ok(text.map_err(not_utf8)?.trim_start_matches('\u{feff}').to_owned())
}

/// A folder's entries with numbers in order (1, 2, 10), less those that systems leave around.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    entries_after(folder, "")
}

/// The [`visible_entries`] whose names come after `last`.
pub fn entries_after(folder: &Path, last: &str) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?.file_name();
        let name = entry.to_string_lossy();
        let hidden = name.starts_with('.') || ["__MACOSX", "@eaDir"].contains(&&*name);
        if !hidden && by_numbers(&name, last).is_gt() {
            names.push((name.into_owned(), entry));
        }
    }
    names.sort_unstable_by(|a, b| by_numbers(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    Ok(names.into_iter().map(|(_, name)| folder.join(name)).collect())
}

/// Orders names by the value of the numbers in them, however those are padded.
pub fn by_numbers(a: &str, b: &str) -> Ordering {
    fn key(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| match run[0].is_ascii_digit() {
            true => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (digits.len(), digits)
            }
            false => (usize::MAX, run),
        })
    }
    key(a).cmp(key(b))
}

/// A path's last part.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(crate) fn has_extension(path: &Path, kind: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind))
}

/// Refuses a `path` whose file would be lost by writing there: one that is not empty, and whose
/// first bytes are not those of the `kind` that is to be written.
pub fn check_replaceable(
    path: &Path,
    kind: &str,
    is_of_kind: impl Fn(&[u8]) -> bool,
) -> Result<()> {
    let mut start = Vec::new();
    // Reading a pipe or a terminal would wait, and writing to one loses nothing.
    if path.is_file() {
        fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).at(path)?;
    }
    if start.is_empty() || is_of_kind(&start) {
        return Ok(());
    }
    let what = format!("this would overwrite a file that is not {kind}");
    Err(Problem::fixable(what, "name another file, or delete that one first").at(path))
}

/// Writes a file aside and renames it, so that nobody ever sees a part of it.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Not a temporary file's own permissions, which would shut out others who share the folder.
    let mut file = tempfile::Builder::new().make_in(folder, |aside| fs::File::create_new(aside))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
