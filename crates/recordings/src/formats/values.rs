//! An array's bytes, as they come from its file.

use std::fs::File;
use std::io::{self, BufReader, Read};

pub trait Values: Read {
    /// Passes over the frames before a stretch. Only compressed ones have to be read for that.
    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        io::copy(&mut self.take(bytes), &mut io::sink()).map(drop)
    }
}

impl Values for &[u8] {}

impl Values for Box<dyn Read + '_> {}

impl Values for BufReader<File> {
    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        self.seek_relative(bytes.try_into().map_err(|_| io::ErrorKind::UnexpectedEof)?)
    }
}

/// Fills `buffer` with `length` bytes. It grows only as they arrive, whatever a header has claimed.
pub fn fill(values: &mut dyn Values, length: usize, buffer: &mut Vec<u32>) -> io::Result<()> {
    let mut filled = 0;
    while filled < length {
        let end = length.min(size_of_val(&buffer[..]).max(4 * filled).max(1 << 22));
        buffer.reserve_exact(end.div_ceil(4).saturating_sub(buffer.len()));
        buffer.resize(end.div_ceil(4), 0);
        values.read_exact(&mut bytemuck::cast_slice_mut(buffer)[filled..end])?;
        filled = end;
    }
    Ok(())
}
