//! A large file, of which only some parts are read.

use super::limits::MAX_BYTES;
use crate::Problem;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

pub struct Spans {
    file: BufReader<File>,
    position: u64,
    pub length: u64,
}

impl Spans {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let file = File::open(path)?;
        Ok(Self { length: file.metadata()?.len(), file: BufReader::new(file), position: 0 })
    }

    /// Where `length` bytes from `start` end, if the file has them.
    pub fn end(&self, start: u64, length: u64) -> Result<u64, Problem> {
        start.checked_add(length).filter(|&end| end <= self.length).ok_or(Problem::Truncated)
    }

    pub fn array<const N: usize>(&mut self, start: u64) -> Result<[u8; N], Problem> {
        let mut bytes = [0; N];
        self.fill(start, &mut bytes).map(|()| bytes)
    }

    /// Replaces `bytes` by `length` of them from `start`.
    pub fn read(&mut self, start: u64, length: u64, bytes: &mut Vec<u8>) -> Result<(), Problem> {
        self.end(start, length)?;
        if length > MAX_BYTES as u64 {
            return Err(Problem::invalid(format!(
                "a part of it is past the limit of {MAX_BYTES} bytes"
            )));
        }
        bytes.resize(length as usize, 0);
        self.fill(start, bytes)
    }

    fn fill(&mut self, start: u64, bytes: &mut [u8]) -> Result<(), Problem> {
        let end = self.end(start, bytes.len() as u64)?;
        self.file.seek_relative(start as i64 - self.position as i64)?;
        self.file.read_exact(bytes)?;
        self.position = end;
        Ok(())
    }
}
