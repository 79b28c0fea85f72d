//! MATLAB's level 5 files, holding a `height x width x frames` array.
//!
//! Frames are inflated one at a time, in the type that they are stored as. General readers widen
//! the whole array to its declared class, which for the benchmarks is four times the bytes.

use super::sink::Order;
use super::{FrameSink, Frames};
use crate::Problem;
use flate2::bufread::ZlibDecoder;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

const HEADER_BYTES: usize = 128;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
/// From double to uint64.
const NUMERIC_CLASSES: std::ops::RangeInclusive<u8> = 6..=15;
const COMPLEX_OR_LOGICAL: u8 = 0x08 | 0x02;
/// The names that MSR Action3D and UTD-MHAD use, preferred where a file holds several arrays.
const USUAL_NAMES: [&str; 2] = ["depth", "d_depth"];

/// An array of images, read as far as its values.
struct Stack<'a> {
    name: String,
    height: usize,
    width: usize,
    frames: usize,
    values: Box<dyn Read + 'a>,
}

pub fn read(path: &Path, wanted: &Frames, sink: &mut FrameSink) -> Result<(), Problem> {
    let bytes = fs::read(path)?;
    let Stack { height, width, frames, mut values, .. } = choose(stacks(&bytes)?)?;
    sink.check_size([width, height])?;
    let wanted = wanted.of(frames)?;

    let (kind, length) = (word(&mut values)?, u64::from(word(&mut values)?));
    let value_bytes = match kind {
        1 | 2 => 1,
        3 | 4 => 2,
        5..=7 => 4,
        9 => 8,
        _ => return Err(Problem::invalid(format!("values of MAT type {kind} are not depth"))),
    };
    let frame_bytes = (width * height * value_bytes) as u64;
    if length != frames as u64 * frame_bytes {
        return Err(Problem::invalid("the array's size does not match its dimensions"));
    }
    io::copy(&mut values.by_ref().take(wanted.start as u64 * frame_bytes), &mut io::sink())?;
    let read = match kind {
        1 => FrameSink::raw_frames::<i8>,
        2 => FrameSink::raw_frames::<u8>,
        3 => FrameSink::raw_frames::<i16>,
        4 => FrameSink::raw_frames::<u16>,
        5 => FrameSink::raw_frames::<i32>,
        6 => FrameSink::raw_frames::<u32>,
        7 => FrameSink::raw_frames::<f32>,
        _ => FrameSink::raw_frames::<f64>,
    };
    read(sink, &mut values, wanted.len(), Order::Columns)?;
    // The checksum, which is what reveals damaged values, comes after the last of them.
    io::copy(&mut values.take(length + 8), &mut io::sink())?;
    Ok(())
}

fn stacks(bytes: &[u8]) -> Result<Vec<Stack<'_>>, Problem> {
    let (header, mut rest) = bytes.split_at_checked(HEADER_BYTES).ok_or(Problem::Truncated)?;
    match header[HEADER_BYTES - 4..] {
        [0, 1, b'I', b'M'] => {}
        [0, 2, b'I', b'M'] => {
            return Err(Problem::fixable("MAT v7.3 is not supported", "save it with -v7"));
        }
        _ => return Err(Problem::invalid("not a little-endian MAT v5 file")),
    }
    let mut stacks = Vec::new();
    while !rest.is_empty() {
        let (kind, length) = (word(&mut rest)?, word(&mut rest)? as usize);
        let body = rest.split_off(..length).ok_or(Problem::Truncated)?;
        if kind == MATRIX {
            stacks.extend(stack(Box::new(body))?);
        } else if kind == COMPRESSED {
            let mut body = ZlibDecoder::new(body);
            if let [MATRIX, (1..)] = [word(&mut body)?, word(&mut body)?] {
                stacks.extend(stack(Box::new(body))?);
            }
        }
    }
    Ok(stacks)
}

/// `None` for a variable that is not real images: text, a cell, a number, a vector.
fn stack<'a>(mut values: Box<dyn Read + 'a>) -> Result<Option<Stack<'a>>, Problem> {
    let [class, flags, ..] = short_element(&mut values)?[..] else { return Ok(None) };
    if !NUMERIC_CLASSES.contains(&class) || flags & COMPLEX_OR_LOGICAL != 0 {
        return Ok(None);
    }
    let dimensions = short_element(&mut values)?;
    let dimensions = dimensions.as_chunks().0.iter().map(|&size| u32::from_le_bytes(size) as usize);
    let (height, width, frames) = match dimensions.collect::<Vec<_>>()[..] {
        [height, width] if height > 1 && width > 1 => (height, width, 1),
        [height, width, frames] | [height, width, 1, frames] => (height, width, frames),
        _ => return Ok(None),
    };
    let name = String::from_utf8_lossy(&short_element(&mut values)?).into_owned();
    Ok(Some(Stack { name, height, width, frames, values }))
}

fn choose(mut stacks: Vec<Stack>) -> Result<Stack, Problem> {
    if let Some(usual) = stacks.iter().position(|stack| USUAL_NAMES.contains(&&*stack.name)) {
        return Ok(stacks.swap_remove(usual));
    }
    if stacks.iter().any(|stack| stack.frames > 1) {
        stacks.retain(|stack| stack.frames > 1);
    }
    match <[Stack; 1]>::try_from(stacks) {
        Ok([only]) => Ok(only),
        Err(none) if none.is_empty() => Err(Problem::invalid("it holds no array of images")),
        Err(several) => {
            let names: Vec<_> = several.into_iter().map(|stack| stack.name).collect();
            let what = format!("it holds several arrays of images: {}", names.join(", "));
            Err(Problem::fixable(what, "name the depth video `depth`"))
        }
    }
}

/// The bytes of a variable's flags, dimensions or name.
fn short_element(reader: &mut impl Read) -> Result<Vec<u8>, Problem> {
    // Up to four bytes share the tag's eight, and have their length in its upper half.
    let (length, padded) = match word(reader)? as usize >> 16 {
        0 => word(reader).map(|length| (length as usize, (length as usize).next_multiple_of(8)))?,
        packed => (packed, 4),
    };
    if padded > 4096 {
        return Err(Problem::invalid("a variable's header is damaged"));
    }
    let mut bytes = vec![0; padded];
    reader.read_exact(&mut bytes)?;
    bytes.truncate(length);
    Ok(bytes)
}

fn word(reader: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}
