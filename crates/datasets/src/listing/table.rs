//! `clips.csv`, as spreadsheets save it.

use crate::{Entry, Part};
use csv::{ReaderBuilder, StringRecord, Trim};
use recordings::files::read_text;
use recordings::{At, Frames, Problem, Recording, Result, Row, Scene, Source, seconds_of};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

const COLUMNS: [&str; 6] = ["path", "label", "subject", "split", "start", "end"];

/// Where each of [`COLUMNS`] stands.
type Header = [Option<usize>; 6];

pub fn list(path: &Path, folder: &Path, scene: &Arc<Scene>) -> Result<Vec<Entry>> {
    let text = read_text(path)?;
    let help = "the header row needs `path` and `label`, and may add subject, split, start and end";
    let (header, rows) = (b",;\t|".iter())
        .find_map(|&delimiter| header_and_rows(&text, delimiter))
        .ok_or_else(|| Problem::fixable("no header row found", help))
        .at(path)?;

    let (lines, recordings, spellings) = Default::default();
    let mut table = Table { folder, scene, lines, recordings, spellings };
    let (mut entries, mut problems) = (Vec::<Entry>::new(), Vec::new());
    for row in rows.iter().filter(|row| row.iter().any(|cell| !cell.is_empty())) {
        let line = row.position().map_or(0, |position| position.line());
        let cells = header.map(|column| row.get(column?).filter(|cell| !cell.is_empty()));
        let entry = table.entry(cells, line).and_then(|entry| match entries.first() {
            Some(first) => filled_alike(first, entry),
            None => Ok(entry),
        });
        match entry {
            Ok(entry) => entries.push(entry),
            Err(what) => problems.push(format!("line {line}: {what}")),
        }
    }
    if problems.is_empty() {
        Ok(entries)
    } else {
        Err(Problem::Invalid(problems.join("\n  ")).at(path))
    }
}

/// The first row that names a path and a label, and the rows below it. A title may stand above.
fn header_and_rows(text: &str, delimiter: u8) -> Option<(Header, Vec<StringRecord>)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // Flexible rows of valid UTF-8 in memory cannot fail to be read.
    let mut rows = builder.from_reader(text.as_bytes()).into_records().flatten();
    let header = rows.find_map(|row| {
        let header = COLUMNS.map(|name| row.iter().position(|c| c.eq_ignore_ascii_case(name)));
        (header[0].is_some() && header[1].is_some()).then_some(header)
    })?;
    Some((header, rows.collect()))
}

struct Table<'a> {
    folder: &'a Path,
    scene: &'a Arc<Scene>,
    /// The line of each clip so far.
    lines: HashMap<(PathBuf, usize, Option<usize>), u64>,
    recordings: HashMap<PathBuf, Arc<Recording>>,
    /// The first spelling of each label and subject: `Wave` and `wave` are one.
    spellings: HashMap<(&'static str, String), String>,
}

impl Table<'_> {
    fn entry(&mut self, cells: [Option<&str>; 6], line: u64) -> std::result::Result<Entry, String> {
        let [path, label, subject, split, start, end] = cells;
        let listed = path.ok_or("the path is empty")?;
        let path = self.folder.join(listed.replace('\\', "/"));
        if !path.exists() {
            return Err(format!("{} does not exist", printable::name(&path)));
        }
        let frames =
            Frames { start: self.frame(&path, start)?.unwrap_or(0), end: self.frame(&path, end)? };
        if let Some(first) = self.lines.insert((path.clone(), frames.start, frames.end), line) {
            return Err(format!("{} is already on line {first}", printable::name(listed)));
        }
        let row = Row { line, start: frames.start, end: frames.end };
        Ok(Entry {
            source: self
                .source(path, frames)
                .map_err(|error| error.to_string())?
                .listed_on(Some(row)),
            label: self.spelling("label", label.ok_or("the label is empty")?),
            subject: subject.map(|subject| self.spelling("subject", subject)),
            part: split.map(part).transpose()?,
        })
    }

    fn source(&mut self, path: PathBuf, frames: Frames) -> Result<Source> {
        let whole = Source::recorded(path.clone(), self.scene);
        if frames == Frames::default() {
            return Ok(whole);
        }
        Ok(whole.stretch(self.recording(&path)?, frames))
    }

    fn recording(&mut self, path: &Path) -> Result<Arc<Recording>> {
        if !self.recordings.contains_key(path) {
            self.recordings.insert(path.into(), Arc::new(Recording::at(path, self.scene)?));
        }
        Ok(self.recordings[path].clone())
    }

    /// A bare number is a frame's, and `12.5s` or `1:02.5` is a time.
    fn frame(
        &mut self,
        path: &Path,
        cell: Option<&str>,
    ) -> std::result::Result<Option<usize>, String> {
        let Some(cell) = cell else { return Ok(None) };
        let time = cell.strip_suffix(['s', 'S']).or(cell.contains(':').then_some(cell));
        if let Some(seconds) = time.and_then(seconds_of) {
            let frame = self.recording(path).and_then(|recording| recording.frames_before(seconds));
            return frame.map(Some).map_err(|error| error.to_string());
        }
        // pandas writes a column of whole numbers as 12.0 once it has an empty cell.
        let whole = cell.parse().ok().filter(|n: &f64| *n >= 0.0 && n.fract() == 0.0);
        let neither = || {
            format!(
                "`{}` is not a frame number, nor a time such as 12.5s or 1:02.5",
                printable::name(cell)
            )
        };
        whole.map(|number| Some(number as usize)).ok_or_else(neither)
    }

    fn spelling(&mut self, column: &'static str, name: &str) -> String {
        // Spaces of other kinds and accents typed another way cannot be seen in a spreadsheet.
        let words = name.split(|letter: char| letter.is_whitespace() || letter.is_control());
        let name: String =
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").nfc().collect();
        self.spellings.entry((column, name.to_lowercase())).or_insert(name).clone()
    }
}

/// A half-filled column would leave it open which clips are held out.
fn filled_alike(first: &Entry, entry: Entry) -> std::result::Result<Entry, String> {
    let column = if first.subject.is_some() != entry.subject.is_some() {
        "subject"
    } else if first.part.is_some() != entry.part.is_some() {
        "split"
    } else {
        return Ok(entry);
    };
    Err(format!("`{column}` must be filled in on every row or on none"))
}

fn part(cell: &str) -> std::result::Result<Part, String> {
    match cell.to_lowercase().as_str() {
        "train" | "training" => Ok(Part::Train),
        "val" | "valid" | "validation" => Ok(Part::Validation),
        "test" | "testing" => Ok(Part::Test),
        _ => Err(format!("the split `{}` is not train, val or test", printable::name(cell))),
    }
}
