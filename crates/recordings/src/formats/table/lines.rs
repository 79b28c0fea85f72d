//! A text table's lines and cells.

use crate::Problem;
use fast_float2::FastFloat;
use std::io::{BufRead, Read, Seek, SeekFrom};

/// Bytes of a line.
const MAX_LINE: u64 = 1 << 16;
/// What may part cells. A comma is late, since it may be a decimal one, and a space stands for any run of blanks.
pub const DELIMITERS: [u8; 5] = *b";\t|, ";

/// Where a line starts: its byte, and how many lines are before it.
pub type Start = (u64, u64);

pub struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    ending: u8,
    pub start: Start,
    next: Start,
}

impl<R: BufRead> Lines<R> {
    pub fn new(mut reader: R) -> Result<Self, Problem> {
        let first = reader.fill_buf()?;
        if first.starts_with(b"\xff\xfe") || first.starts_with(b"\xfe\xff") {
            return Err(Problem::fixable("it is not UTF-8 text", "save it as UTF-8"));
        }
        // Excel's "CSV (Macintosh)".
        let has_returns = first.trim_ascii_end().contains(&b'\r') && !first.contains(&b'\n');
        let ending = if has_returns { b'\r' } else { b'\n' };
        Ok(Self { reader, line: Vec::new(), ending, start: (0, 0), next: (0, 0) })
    }

    /// Moves on to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool, Problem> {
        self.line.clear();
        let length =
            (&mut self.reader).take(MAX_LINE).read_until(self.ending, &mut self.line)? as u64;
        (self.start, self.next) = (self.next, (self.next.0 + length, self.next.1 + 1));
        if length == MAX_LINE {
            let what = format!(
                "it is no table of text: its line {} is past the limit of {MAX_LINE} bytes",
                self.number()
            );
            return Err(Problem::Invalid(what));
        }
        Ok(length > 0)
    }

    pub fn text(&self) -> &[u8] {
        let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
        &line[..line.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1)]
    }

    /// From 1.
    pub fn number(&self) -> u64 {
        self.start.1 + 1
    }

    /// Whether the file ends within the line.
    pub fn is_torn(&self) -> bool {
        self.line.last() != Some(&self.ending)
    }
}

impl<R: BufRead + Seek> Lines<R> {
    pub fn go_to(&mut self, start: Start) -> Result<(), Problem> {
        self.next = start;
        Ok(self.reader.seek(SeekFrom::Start(start.0)).map(drop)?)
    }
}

/// Without their quotes and blanks.
#[inline]
pub fn cells(line: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    let mut quoted = false;
    let parts = move |&byte: &u8| {
        quoted ^= byte == b'"';
        (byte == delimiter || delimiter == b' ' && byte == b'\t') && !quoted
    };
    line.split(parts).filter(move |cell| delimiter != b' ' || !cell.is_empty()).map(|cell| {
        match cell.trim_ascii() {
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            cell => cell,
        }
    })
}

/// A cell's number, with a decimal point or comma. An empty cell is NaN.
#[inline]
pub fn number<T: FastFloat>(cell: &[u8]) -> Option<T> {
    let with_point =
        || String::from_utf8_lossy(if cell.is_empty() { b"NaN" } else { cell }).replace(',', ".");
    fast_float2::parse(cell).or_else(|_| fast_float2::parse(with_point())).ok()
}
