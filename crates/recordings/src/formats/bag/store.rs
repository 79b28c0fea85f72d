//! What the three kinds of bag file have in common.

use super::messages::Kind;
use crate::Problem;
use crate::formats::limits::{MAX_LISTED, check_claim, read_whole};
use std::collections::HashMap;
use std::io::Read;

pub trait Store {
    /// Finds its topics and their messages, and reads as few of those as it can.
    fn list(&mut self) -> Result<Listing, Problem>;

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

/// `length` is what the file says that they unpack to.
pub fn unpack(compression: &str, packed: &[u8], length: u64) -> Result<Vec<u8>, Problem> {
    let reader: Box<dyn Read> = match compression {
        "lz4" => Box::new(lz4_flex::frame::FrameDecoder::new(packed)),
        "bz2" => Box::new(bzip2::bufread::BzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed)?),
        other => {
            return Err(Problem::invalid(format!(
                "its compression `{}` is not known",
                printable::name(other)
            )));
        }
    };
    // A frame of nothing but zeros shrinks further than the limit allows.
    check_claim(length.saturating_sub(1 << 24), packed.len() as u64)?;
    let bytes = read_whole(reader.take(length), length)?;
    if bytes.len() as u64 == length {
        Ok(bytes)
    } else {
        Err(Problem::invalid("a chunk is damaged"))
    }
}
