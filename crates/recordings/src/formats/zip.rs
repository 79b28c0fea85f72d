//! Members of a zip, read in place from any thread.

use super::limits::{check_claim, read_whole};
use super::{Capture, Frames, Visit, png};
use crate::{Problem, Step};
use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder,
    ZipVerification,
};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

#[derive(Debug)]
pub struct Zip(ZipArchive<FileReader>);

/// Where a file lies in its zip. NTU has millions, so it holds no name.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    crc: u32,
}

/// A clip's PNG frames.
#[derive(Clone, Debug)]
pub struct ZippedFrames {
    pub zip: Arc<Zip>,
    pub frames: Arc<[Member]>,
    /// Empty unless their numbers skip.
    pub steps: Arc<[Step]>,
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        Ok(Self(ZipArchive::from_file(File::open(path)?, &mut buffer).map_err(unreadable)?))
    }

    pub fn for_each_member(&self, mut visit: impl FnMut(&str, Member)) -> Result<(), Problem> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let (mut entries, mut unclaimed) = (self.0.entries(&mut buffer), self.0.end_offset());
        while let Some(entry) = entries.next_entry().map_err(unreadable)? {
            // Members that share their bytes could unpack to any size.
            unclaimed = (unclaimed.checked_sub(entry.compressed_size_hint()))
                .ok_or_else(|| Problem::invalid("its members claim more than the zip holds"))?;
            let member = Member {
                place: entry.wayfinder(),
                method: entry.compression_method(),
                crc: entry.crc32(),
            };
            visit(&String::from_utf8_lossy(entry.file_path().as_bytes()), member);
        }
        Ok(())
    }

    /// Its checksum is verified once it has been read to the end.
    pub fn read(&self, member: Member) -> Result<Box<dyn Read + '_>, Problem> {
        let entry = self.0.get_entry(member.place).map_err(unreadable)?;
        let (stored, claim) = (entry.reader(), entry.reader().claim_verifier());
        let unpacked: Box<dyn Read> = match member.method {
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored)),
            other => {
                let what = format!("it is compressed by {other:?}");
                return Err(Problem::fixable(what, "unpack it first"));
            }
        };
        Ok(Box::new(Verified { reader: CrcReader::new(unpacked), size: 0, claim }))
    }
}

/// As rawzip's own, but with flate2's checksum, which uses the processor's instructions for it.
struct Verified<R> {
    reader: CrcReader<R>,
    size: u64,
    claim: ZipVerification,
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.size += count as u64;
        if count == 0 && !buffer.is_empty() || self.size >= self.claim.uncompressed_size {
            let found =
                ZipVerification { crc: self.reader.crc().sum(), uncompressed_size: self.size };
            self.claim.valid(found).map_err(io::Error::other)?;
        }
        Ok(count)
    }
}

impl Member {
    /// Its unpacked bytes, unless it is too small to hold so many.
    pub fn length(&self) -> Result<u64, Problem> {
        let claimed = self.place.uncompressed_size_hint();
        check_claim(claimed, self.place.compressed_size_hint()).map(|()| claimed)
    }

    /// Its size and checksum, which stand for its content.
    pub fn signature(&self) -> [u8; 8] {
        (self.place.uncompressed_size_hint() << 32 | u64::from(self.crc)).to_le_bytes()
    }
}

impl ZippedFrames {
    pub fn read(&self, visit: Visit) -> Result<(), Problem> {
        let mut steps = self.steps.iter().copied();
        self.frames[Frames::default().of(self.frames.len())?].iter().try_for_each(|&frame| {
            let claimed = frame.length()?;
            png::read(&read_whole(self.zip.read(frame)?, claimed)?, &mut |capture| {
                visit(Capture { step: steps.next().unwrap_or(Step::NEXT), ..capture })
            })
        })
    }
}

fn unreadable(error: rawzip::Error) -> Problem {
    Problem::invalid(format!("cut short, or not a zip file ({error})"))
}
