//! MCAP, as ROS 2 records it. Its messages may be ROS 1's too.

use super::messages::Kind;
use super::store::{Chunk, Listing, Place, Store, unpack};
use super::wire::Wire;
use crate::Problem;
use crate::formats::spans::Spans;
use mcap::records::{Record, op};
use std::collections::HashMap;

/// The bytes of a record's opcode and length.
const PREFIX: u64 = 9;
/// Stands for the chunk of a message that is in none.
const NO_CHUNK: u64 = 0;

pub struct Mcap {
    file: Spans,
    is_ros1: bool,
    chunk: Chunk,
    body: Vec<u8>,
}

#[derive(Default)]
struct Found {
    listing: Listing,
    schemas: HashMap<u16, Option<Kind>>,
}

impl Mcap {
    pub fn new(file: Spans) -> Result<Self, Problem> {
        let mut own = Self { file, is_ros1: false, chunk: Chunk::default(), body: Vec::new() };
        own.load(mcap::MAGIC.len() as u64)?;
        own.is_ros1 = Wire::ros1(&own.body).text()? == "ros1";
        Ok(own)
    }

    /// A record's opcode, and where it ends.
    fn peek(&mut self, start: u64) -> Result<(u8, u64), Problem> {
        let [opcode, length @ ..] = self.file.array::<{ PREFIX as usize }>(start)?;
        Ok((opcode, self.file.end(start + PREFIX, u64::from_le_bytes(length))?))
    }

    /// Reads a record's body, and gives its opcode.
    fn load(&mut self, start: u64) -> Result<u8, Problem> {
        let (opcode, end) = self.peek(start)?;
        self.file.read(start + PREFIX, end - start - PREFIX, &mut self.body).map(|()| opcode)
    }

    fn open_chunk(&mut self, start: u64) -> Result<(), Problem> {
        if self.chunk.start == Some(start) {
            return Ok(());
        }
        let opcode = self.load(start)?;
        let Some(Record::Chunk { header, data }) = parse(opcode, &self.body)? else {
            return Err(damaged());
        };
        self.chunk.fill(start, |records| {
            unpack(&header.compression, &data, header.uncompressed_size, records)?;
            let mut checksum = flate2::Crc::new();
            checksum.update(if header.uncompressed_crc == 0 { &[] } else { records });
            match checksum.sum() == header.uncompressed_crc {
                true => Ok(()),
                false => Err(Problem::invalid("a chunk is damaged: its checksum does not match")),
            }
        })
    }

    /// It gives `None` if the indexes and the summary, which are optional, leave anything out.
    fn walk(&mut self, by_index: bool) -> Result<Option<Listing>, Problem> {
        let (mut found, mut next) = (Found::default(), mcap::MAGIC.len() as u64);
        let (mut chunk, mut is_indexed) = (NO_CHUNK, true);
        loop {
            let (opcode, end) = self.peek(next)?;
            match opcode {
                op::CHUNK | op::FOOTER if by_index && !is_indexed => return Ok(None),
                op::FOOTER => break,
                op::CHUNK if by_index => (chunk, is_indexed) = (next, false),
                op::CHUNK => {
                    self.open_chunk(next)?;
                    let mut offset = 0;
                    while offset < self.chunk.records.len() as u64 {
                        let (opcode, body) = record_in(&self.chunk.records, offset)?;
                        found.take(opcode, body, next, offset)?;
                        offset += PREFIX + body.len() as u64;
                    }
                }
                op::MESSAGE_INDEX if by_index => {
                    self.load(next)?;
                    found.take(opcode, &self.body, chunk, 0)?;
                    is_indexed = true;
                }
                op::SCHEMA | op::CHANNEL | op::MESSAGE => {
                    self.load(next)?;
                    found.take(opcode, &self.body, NO_CHUNK, next)?;
                }
                _ => {}
            }
            next = end;
        }
        let Listing { topics, messages } = &found.listing;
        let is_whole = !found.schemas.is_empty()
            && messages.iter().all(|message| topics.contains_key(&message.0));
        Ok((is_whole || !by_index).then_some(found.listing))
    }
}

impl Found {
    fn take(&mut self, opcode: u8, body: &[u8], chunk: u64, offset: u64) -> Result<(), Problem> {
        match parse(opcode, body)? {
            Some(Record::Schema { header, .. }) => {
                self.schemas.insert(header.id, Kind::of(&header.name));
            }
            Some(Record::Channel(channel)) => {
                let kind = self.schemas.get(&channel.schema_id).copied().flatten();
                self.listing.topics.insert(channel.id.into(), (channel.topic, kind));
            }
            Some(Record::Message { header, .. }) => self
                .listing
                .push(header.channel_id.into(), Place { time: header.log_time, chunk, offset })?,
            Some(Record::MessageIndex(index)) => {
                for entry in index.records {
                    let place = Place { time: entry.log_time, chunk, offset: entry.offset };
                    self.listing.push(index.channel_id.into(), place)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Store for Mcap {
    fn list(&mut self) -> Result<Listing, Problem> {
        let listing = self
            .walk(true)
            .and_then(|listing| listing.map_or_else(|| self.walk(false), |l| Ok(Some(l))));
        listing.map(Option::unwrap_or_default).map_err(|problem| match problem {
            Problem::Truncated => {
                Problem::fixable(problem, "`mcap recover` saves what was recorded")
            }
            other => other,
        })
    }

    fn unpack_ahead(&mut self, place: Place) {
        if place.chunk != NO_CHUNK {
            let _ = self.open_chunk(place.chunk);
        }
    }

    fn message(&mut self, place: Place) -> Result<(&[u8], bool), Problem> {
        let (opcode, body) = match place.chunk {
            NO_CHUNK => (self.load(place.offset)?, &self.body[..]),
            chunk => {
                self.open_chunk(chunk)?;
                record_in(&self.chunk.records, place.offset)?
            }
        };
        let Some(Record::Message { data, .. }) = parse(opcode, body)? else {
            return Err(damaged());
        };
        Ok((&body[body.len() - data.len()..], self.is_ros1))
    }
}

fn record_in(records: &[u8], offset: u64) -> Result<(u8, &[u8]), Problem> {
    let record = || {
        let (&[opcode, ref length @ ..], rest) =
            records.get(offset as usize..)?.split_first_chunk::<{ PREFIX as usize }>()?;
        Some((opcode, rest.get(..u64::from_le_bytes(*length) as usize)?))
    };
    record().ok_or_else(damaged)
}

/// `None` for a record that does not matter here.
fn parse(opcode: u8, body: &[u8]) -> Result<Option<Record<'_>>, Problem> {
    let (before, texts) = match opcode {
        op::SCHEMA => (2, 2),
        op::CHANNEL => (4, 2),
        op::CHUNK => (28, 1),
        op::MESSAGE | op::MESSAGE_INDEX => (0, 0),
        _ => return Ok(None),
    };
    // The library allocates what a text claims before it reads it, so that is checked here.
    let mut wire = Wire::ros1(body);
    wire.take(before)?;
    (0..texts).try_for_each(|_| wire.bytes().map(drop))?;
    if opcode == op::CHANNEL {
        let mut metadata = Wire::ros1(wire.bytes()?);
        while !metadata.is_at_end() {
            metadata.bytes().and_then(|_| metadata.bytes())?;
        }
    }
    mcap::parse_record(opcode, body).map(Some).map_err(|_| damaged())
}

fn damaged() -> Problem {
    Problem::invalid("a record is damaged")
}
