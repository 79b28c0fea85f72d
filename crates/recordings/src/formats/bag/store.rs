//! What the three kinds of bag file have in common.

use super::messages::Kind;
use crate::Problem;
use crate::formats::limits::{MAX_LISTED, check_claim};
use std::collections::HashMap;
use std::io::Read;

/// Several are held at once. Recorders write chunks of a few megabytes.
const MAX_CHUNK: u64 = 1 << 28;

pub trait Store: Send {
    /// Finds its topics and their messages, and reads as few of those as it can.
    fn list(&mut self) -> Result<Listing, Problem>;

    /// Does ahead of time the unpacking that a message would need. If that fails, so will reading it.
    fn unpack_ahead(&mut self, _place: Place) {}

    /// A message's bytes, and whether they are ROS 1's.
    fn message(&mut self, place: Place) -> Result<(&[u8], bool), Problem>;
}

/// Where a message lies in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The nanoseconds at which it was recorded.
    pub time: u64,
    pub chunk: u64,
    pub offset: u64,
}

#[derive(Default)]
pub struct Listing {
    /// By a number of the file's own, each topic's name and any kind that we read.
    pub topics: HashMap<u64, (String, Option<Kind>)>,
    pub messages: Vec<(u64, Place)>,
}

impl Listing {
    pub fn push(&mut self, topic: u64, place: Place) -> Result<(), Problem> {
        if self.topics.get(&topic).is_none_or(|topic| topic.1.is_some()) {
            self.messages.push((topic, place));
        }
        match self.messages.len() > MAX_LISTED {
            true => Err(Problem::invalid(format!("it is past the limit of {MAX_LISTED} messages"))),
            false => Ok(()),
        }
    }
}

/// The records of the chunk that was read last.
#[derive(Default)]
pub struct Chunk {
    pub start: Option<u64>,
    pub records: Vec<u8>,
}

impl Chunk {
    pub fn fill(
        &mut self,
        start: u64,
        fill: impl FnOnce(&mut Vec<u8>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.start = None;
        fill(&mut self.records).map(|()| self.start = Some(start))
    }
}

/// `length` is what the file says that they unpack to.
pub fn unpack(
    compression: &str,
    packed: &[u8],
    length: u64,
    records: &mut Vec<u8>,
) -> Result<(), Problem> {
    // A frame of nothing but zeros shrinks further than the limit allows.
    check_claim(length.saturating_sub(1 << 24), packed.len() as u64)?;
    if length > MAX_CHUNK {
        return Err(Problem::invalid(format!("a chunk is past the limit of {MAX_CHUNK} bytes")));
    }
    records.resize(length as usize, 0);
    let unpacked = match compression {
        "" => { packed }.read_exact(records),
        "lz4" => lz4_flex::frame::FrameDecoder::new(packed).read_exact(records),
        "bz2" => bzip2::bufread::BzDecoder::new(packed).read_exact(records),
        "zstd" => zstd::Decoder::with_buffer(packed)?.read_exact(records),
        other => {
            return Err(Problem::invalid(format!(
                "its compression `{}` is not known",
                printable::name(other)
            )));
        }
    };
    unpacked.map_err(|_| Problem::invalid("a chunk is damaged"))
}
