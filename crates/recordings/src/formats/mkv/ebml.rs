//! Matroska's elements. The demuxers on crates.io read every colour frame, and no attachment.

use crate::Problem;
use crate::formats::spans::Spans;
use std::ops::Range;

pub struct Element {
    pub id: u32,
    pub body: Range<u64>,
    /// A recorder that streams leaves the size open, and then the body reaches to the file's end.
    pub is_open: bool,
}

impl Element {
    pub fn at(file: &mut Spans, start: u64) -> Result<Self, Problem> {
        let (id, id_bytes) = number(file, start)?;
        let (size, size_bytes) = number(file, start + id_bytes)?;
        let (start, is_open) = (start + id_bytes + size_bytes, size == (1 << (7 * size_bytes)) - 1);
        let end = if is_open { file.length } else { start + size };
        // An id is known with its length's marker.
        Ok(Self { id: (id | 1 << (7 * id_bytes)) as u32, body: start..end, is_open })
    }

    pub fn bytes(&self, file: &mut Spans) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        file.read(self.body.start, self.body.end - self.body.start, &mut bytes).map(|()| bytes)
    }

    pub fn whole(&self, file: &mut Spans) -> Result<u64, Problem> {
        Ok(self.bytes(file)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }
}

/// A number whose first byte's leading zeros give its length, and that length.
pub fn number(file: &mut Spans, start: u64) -> Result<(u64, u64), Problem> {
    let [first] = file.array(start)?;
    let length = u64::from(first.leading_zeros()) + 1;
    if length > 8 {
        return Err(Problem::invalid("it is damaged, or no Matroska file"));
    }
    let next = |value: u64, at| file.array(start + at).map(|[byte]| value << 8 | u64::from(byte));
    Ok(((1..length).try_fold(u64::from(first) & (0xff >> length), next)?, length))
}
