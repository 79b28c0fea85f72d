//! What every reader asks of the file system.

use crate::Result;
use crate::error::At;
use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Reads a UTF-8 text file, without the byte-order mark that Windows programs may add.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).at(path)?.trim_start_matches('\u{feff}').to_owned())
}

/// A folder's entries with numbers in order (1, 2, 10), less those that systems leave around.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !["__MACOSX", "@eaDir"].contains(&name.as_str()) {
            names.push((sort_key(&name), entry.path()));
        }
    }
    names.sort_unstable();
    Ok(names.into_iter().map(|(_, path)| path).collect())
}

/// Orders names by the value of the numbers in them, however those are padded.
pub fn sort_key(name: &str) -> Vec<(usize, String)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| {
        let run = String::from_utf8_lossy(run);
        if run.starts_with(|c: char| c.is_ascii_digit()) {
            let digits = run.trim_start_matches('0');
            (digits.len(), digits.to_owned())
        } else {
            (usize::MAX, run.into_owned())
        }
    })
    .collect()
}

pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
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
