//! ROS 1's bag format 2.0. The one crate for it is not kept up, and maps the whole file.

use super::messages::Kind;
use super::store::{Chunk, Listing, Place, Store, unpack};
use super::wire::Wire;
use crate::Problem;
use crate::formats::spans::Spans;
use std::ops::Range;

pub const MAGIC: &[u8; 13] = b"#ROSBAG V2.0\n";
const BAG_HEADER: u8 = 3;
const INDEX: u8 = 4;
const CHUNK: u8 = 5;
const CONNECTION: u8 = 7;

pub struct Ros1 {
    file: Spans,
    chunk: Chunk,
    packed: Vec<u8>,
}

impl Ros1 {
    pub fn new(file: Spans) -> Self {
        Self { file, chunk: Chunk::default(), packed: Vec::new() }
    }

    /// A record's header, and where its data lies.
    fn record(&mut self, start: u64) -> Result<(Vec<u8>, Range<u64>), Problem> {
        let (length, mut header) = (u32::from_le_bytes(self.file.array(start)?).into(), Vec::new());
        self.file.read(start + 4, length, &mut header)?;
        let (data, length) =
            (start + 8 + length, u32::from_le_bytes(self.file.array(start + 4 + length)?));
        Ok((header, data..self.file.end(data, length.into())?))
    }

    /// Unpacks a chunk, or tells where its records start if it is not compressed.
    fn open_chunk(&mut self, start: u64) -> Result<Option<u64>, Problem> {
        if self.chunk.start != Some(start) {
            let (header, span) = self.record(start)?;
            let compression = text(&header, "compression")?;
            if compression == "none" {
                return Ok(Some(span.start));
            }
            self.file.read(span.start, span.end - span.start, &mut self.packed)?;
            let length = field(&header, "size")?.whole()? as u64;
            self.chunk.fill(start, |records| unpack(compression, &self.packed, length, records))?;
        }
        Ok(None)
    }

    fn indexed(&mut self) -> Result<Listing, Problem> {
        let (mut listing, mut data) = (Listing::default(), Vec::new());
        let (mut next, mut chunk, mut connections) = (MAGIC.len() as u64, 0, 0);
        while next < self.file.length {
            let (header, span) = self.record(next)?;
            let operation = field(&header, "op")?.byte()?;
            if matches!(operation, INDEX | CONNECTION) {
                self.file.read(span.start, span.end - span.start, &mut data)?;
            }
            let connection = || Ok::<_, Problem>(field(&header, "conn")?.whole()? as u64);
            match operation {
                BAG_HEADER => connections = field(&header, "conn_count")?.whole()?,
                CHUNK => chunk = next,
                INDEX => {
                    let (mut entries, connection) = (Wire::ros1(&data), connection()?);
                    while !entries.is_at_end() {
                        let (time, offset) = (entries.time()?, entries.whole()? as u64);
                        listing.push(connection, Place { time, chunk, offset })?;
                    }
                }
                CONNECTION => {
                    let topic = (text(&header, "topic")?.into(), Kind::of(text(&data, "type")?));
                    listing.topics.insert(connection()?, topic);
                }
                _ => {}
            }
            next = span.end;
        }
        // The count is written last, when the recording ends in good order.
        let is_whole = listing.topics.len() >= connections && (connections > 0 || chunk == 0);
        if is_whole { Ok(listing) } else { Err(Problem::Truncated) }
    }
}

impl Store for Ros1 {
    fn list(&mut self) -> Result<Listing, Problem> {
        self.indexed().map_err(|problem| match problem {
            Problem::Truncated => {
                Problem::fixable(problem, "`rosbag reindex` saves what was recorded")
            }
            other => other,
        })
    }

    fn unpack_ahead(&mut self, place: Place) {
        let _ = self.open_chunk(place.chunk);
    }

    fn message(&mut self, place: Place) -> Result<(&[u8], bool), Problem> {
        if let Some(records) = self.open_chunk(place.chunk)? {
            // Only the message is read, and not the colour frames around it.
            let (_, span) = self.record(records + place.offset)?;
            self.file.read(span.start, span.end - span.start, &mut self.packed)?;
            return Ok((&self.packed, true));
        }
        let mut record = Wire::ros1(&self.chunk.records);
        record.take(place.offset as usize)?;
        record.bytes()?;
        Ok((record.bytes()?, true))
    }
}

/// A header is fields of the form `name=value`, each after its length.
fn value<'a>(header: &'a [u8], name: &str) -> Result<&'a [u8], Problem> {
    let mut fields = Wire::ros1(header);
    loop {
        if let Some([b'=', value @ ..]) = fields.bytes()?.strip_prefix(name.as_bytes()) {
            return Ok(value);
        }
    }
}

fn field<'a>(header: &'a [u8], name: &str) -> Result<Wire<'a>, Problem> {
    value(header, name).map(Wire::ros1)
}

fn text<'a>(header: &'a [u8], name: &str) -> Result<&'a str, Problem> {
    str::from_utf8(value(header, name)?).map_err(Problem::invalid)
}
