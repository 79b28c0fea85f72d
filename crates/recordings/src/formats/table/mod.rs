//! CSV and other text tables with a row a point, as radars' programs log them.

mod lines;

use super::rows::{Marks, Rows};
use super::{Frames, Request, Visit};
use crate::columns::Places;
use crate::time::units::seconds_of;
use crate::{Problem, Scene};
pub use lines::Start;
use lines::{DELIMITERS, Lines, cells, number};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

pub const KINDS: [&str; 4] = ["csv", "tsv", "txt", "xyz"];
/// Lines of titles and comments that may stand above the header.
const MAX_PREAMBLE: u64 = 64;

/// `starts` are those of its frames, if they have been [found](starts).
pub fn read(path: &Path, starts: &[Start], request: Request, visit: Visit) -> Result<(), Problem> {
    let mut table = Table::open(path, request.scene)?;
    let mut first = 0;
    if !starts.is_empty() {
        first = request.frames(starts.len())?.start;
        table.lines.go_to(starts[first])?;
        table.is_on_row = false;
    }
    table.read(request.wanted, first, visit, |_| {})?.finish(request, visit)
}

/// Frames as they come, to the stream's end.
pub fn read_stream(reader: impl BufRead, scene: &Scene, visit: Visit) -> Result<(), Problem> {
    Table::new(reader, scene)?.read(Some(Frames::default()), 0, visit, |_| {})?.end_frame(visit)
}

/// Where each frame starts.
pub fn starts(path: &Path, scene: &Scene) -> Result<Vec<Start>, Problem> {
    let (mut table, mut starts) = (Table::open(path, scene)?, Vec::new());
    table.read(Some(Frames::default()), 0, &mut |_| Ok(()), |start| starts.push(start))?;
    Ok(starts)
}

/// Whether its header names x, y and z.
pub fn names_points(path: &Path, scene: &Scene) -> bool {
    Table::open(path, scene).is_ok_and(|table| !table.header.is_empty())
}

struct Table<R> {
    lines: Lines<R>,
    /// Whether the line that was read last is a row that is yet to be taken.
    is_on_row: bool,
    header: Vec<u8>,
    delimiter: u8,
    places: Places,
    /// Each column that is read, in order, and which of a row's numbers it is.
    wanted: Vec<(usize, Number)>,
}

#[derive(Clone, Copy)]
enum Number {
    Value(usize),
    Mark(usize),
}

impl Table<BufReader<File>> {
    fn open(path: &Path, scene: &Scene) -> Result<Self, Problem> {
        Self::new(BufReader::with_capacity(1 << 16, File::open(path)?), scene)
    }
}

impl<R: BufRead> Table<R> {
    /// Reads on to the header, or to the first row of a table that has none.
    fn new(reader: R, scene: &Scene) -> Result<Self, Problem> {
        let (mut lines, mut above) = (Lines::new(reader)?, Vec::new());
        while lines.number() <= MAX_PREAMBLE && lines.advance()? {
            let line = lines.text();
            for delimiter in DELIMITERS {
                let count = cells(line, delimiter).count();
                let numbers = cells(line, delimiter)
                    .filter(|cell| !cell.is_empty() && number::<f32>(cell).is_some());
                let numbers = numbers.count();
                let is_row = numbers >= 3 && 2 * numbers > count;
                let header = if is_row { &above[..] } else { line };
                let text = String::from_utf8_lossy(header);
                let text = text.trim_start_matches(['#', '/', '%', ' ']).as_bytes();
                let names: Vec<_> = cells(text, delimiter).flat_map(str::from_utf8).collect();
                // What stands above a row, and has as many cells, is its header whatever it names.
                let is_header = if is_row {
                    names.len() == count
                } else {
                    names.len() >= 3 && Places::is_header(&names, scene)
                };
                if is_header || is_row {
                    let (header, places) = match is_header {
                        true => (header.into(), Places::by_name(&names, scene)?),
                        false => (Vec::new(), Places::by_number(count, scene)?),
                    };
                    let wanted = wanted(&places);
                    return Ok(Self {
                        lines,
                        is_on_row: is_row,
                        header,
                        delimiter,
                        places,
                        wanted,
                    });
                }
            }
            if !line.trim_ascii().is_empty() {
                above = line.into();
            }
        }
        let help = "a table has a row a point, under a header that names x, y, z and the frame";
        Err(Problem::fixable("it is no table of points", help))
    }

    /// `begun` is told where each frame starts.
    fn read(
        &mut self,
        wanted: Option<Frames>,
        first: usize,
        visit: Visit,
        mut begun: impl FnMut(Start),
    ) -> Result<Rows, Problem> {
        let mut rows = Rows::new(self.places.clone(), wanted, first);
        let mut values = vec![0.0; self.places.values.len()];
        while !rows.is_done() && (std::mem::take(&mut self.is_on_row) || self.lines.advance()?) {
            let line = self.lines.text();
            if line.iter().all(|byte| byte.is_ascii_whitespace() || *byte == self.delimiter) {
                rows.empty_line(visit)?;
                continue;
            }
            match self.row(line, &mut values) {
                Ok(marks) if rows.push(marks, &values, visit)? => begun(self.lines.start),
                Ok(_) => {}
                // Logs get joined, commented on, and stopped in the middle of a row.
                Err(_) if line == self.header || line.starts_with(b"#") || self.lines.is_torn() => {
                }
                Err(what) => {
                    return Err(Problem::Invalid(format!("line {}: {what}", self.lines.number())));
                }
            }
        }
        Ok(rows)
    }

    fn row(&self, line: &[u8], values: &mut [f32]) -> Result<Marks, String> {
        let (mut cells, mut marks) = (cells(line, self.delimiter), [None; 3]);
        let (mut cell, mut passed): (&[u8], _) = (&[], 0);
        for &(column, wanted) in &self.wanted {
            while passed <= column {
                cell = cells.next().ok_or_else(|| format!("it has only {passed} of its cells"))?;
                passed += 1;
            }
            match wanted {
                Number::Value(at) => values[at] = number(cell).ok_or_else(|| no_number(cell))?,
                Number::Mark(at) => {
                    marks[at] = number(cell)
                        .or_else(|| time_of_day(cell))
                        .filter(|mark: &f64| mark.is_finite())
                }
            }
        }
        Ok(marks)
    }
}

fn wanted(places: &Places) -> Vec<(usize, Number)> {
    let values = places.values.iter().zip(0..).map(|(&column, at)| (column, Number::Value(at)));
    // A point's number tells nothing that its frame's does not.
    let marks = places.marks.iter().zip(0..).take(if places.marks[0].is_some() { 2 } else { 3 });
    let mut wanted: Vec<_> =
        values.chain(marks.filter_map(|(&column, at)| Some((column?, Number::Mark(at))))).collect();
    wanted.sort_by_key(|wanted| wanted.0);
    wanted
}

fn no_number(cell: &[u8]) -> String {
    let text: String = String::from_utf8_lossy(cell).chars().take(40).collect();
    format!("`{}` is not a number", printable::name(text))
}

/// The seconds of `12:30:05.1`, perhaps after a date and before a time zone.
fn time_of_day(cell: &[u8]) -> Option<f64> {
    let mut words = str::from_utf8(cell).ok()?.split([' ', 'T', 'Z', '+', '-']);
    seconds_of(words.find(|word| word.contains(':'))?)
}
