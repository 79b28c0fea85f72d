//! What a file may claim. Readers ask here before they allocate or unpack anything.

use crate::Problem;
use depth2cloud::MAX_PIXELS;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Frames of one clip: over nine hours at 30 a second.
pub const MAX_FRAMES: usize = 1 << 20;
/// Messages or blocks of one container.
pub const MAX_LISTED: usize = 1 << 24;
/// The most that is held at once: a frame's file, or an array whose frames are interleaved.
pub const MAX_BYTES: usize = 1 << 29;
/// Deflate shrinks data by at most 1,032, and TIFF's LZW by less than this.
pub const MAX_RATIO: u64 = 4096;

/// A frame's pixels or points.
pub fn checked_count(sizes: [usize; 2]) -> Result<usize, Problem> {
    let [a, b] = sizes;
    let too_many =
        || Problem::invalid(format!("a frame of {a}x{b} is past the limit of {MAX_PIXELS}"));
    a.checked_mul(b).filter(|&count| count <= MAX_PIXELS).ok_or_else(too_many)
}

/// Some formats can leave data out, or use the same bytes again and again.
pub fn check_claim(unpacked: u64, file: u64) -> Result<(), Problem> {
    match unpacked / MAX_RATIO <= file {
        true => Ok(()),
        false => Err(Problem::invalid("it claims more data than the file can hold")),
    }
}

/// All the bytes of something that is parsed in memory. `claimed` is about its length.
pub fn read_whole(reader: impl Read, claimed: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    if claimed <= MAX_BYTES as u64 {
        bytes.reserve_exact(claimed as usize);
        if reader.take(MAX_BYTES as u64).read_to_end(&mut bytes)? < MAX_BYTES {
            return Ok(bytes);
        }
    }
    Err(Problem::invalid(format!("it is past the limit of {MAX_BYTES} bytes")))
}

pub fn read_whole_file(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path)?;
    read_whole(&file, file.metadata()?.len())
}
