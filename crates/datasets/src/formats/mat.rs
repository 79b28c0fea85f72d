//! MATLAB's level 5 files, holding an array of depth frames or points.
//!
//! Frames are inflated one at a time, in the type that they are stored as. General readers widen
//! the whole array to its declared class, which for the benchmarks is four times the bytes.

use super::element::Element;
use super::stack::{Request, Stack, choose};
use super::{Visit, hdf5};
use crate::Problem;
use flate2::bufread::ZlibDecoder;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

const HEADER_BYTES: usize = 128;
/// Each holds a decompressor until one is chosen.
const MAX_VARIABLES: usize = 1000;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
/// From double to uint64.
const NUMERIC_CLASSES: std::ops::RangeInclusive<u8> = 6..=15;
const COMPLEX_OR_LOGICAL: u8 = 0x08 | 0x02;

/// A variable's name and shape, and the rest of it from its values on.
type Variable<'a> = (String, Vec<usize>, Box<dyn Read + 'a>);

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let bytes = fs::read(path)?;
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).ok_or(Problem::Truncated)?;
    match header[HEADER_BYTES - 4..] {
        [0, 1, b'I', b'M'] => {}
        [0, 2, b'I', b'M'] => return hdf5::read(bytes, request, visit),
        _ => return Err(Problem::invalid("not a little-endian MAT v5 or v7.3 file")),
    }
    let (shape, mut values) = choose(variables(body)?)?;
    let (kind, length) = (word(&mut values)?, word(&mut values)? as usize);
    let (kind, bytes) = match kind {
        1..=6 => (if kind % 2 == 1 { 'i' } else { 'u' }, 1 << ((kind - 1) / 2)),
        7 => ('f', 4),
        9 => ('f', 8),
        12 => ('i', 8),
        13 => ('u', 8),
        _ => return Err(Problem::invalid(format!("values of MAT type {kind} are not depth"))),
    };
    if shape.iter().try_fold(bytes, |bytes: usize, &size| bytes.checked_mul(size)) != Some(length) {
        return Err(Problem::invalid("the array's size does not match its dimensions"));
    }
    let element = Element::little(kind, bytes);
    Stack { shape, column_major: true, element, from_matlab: true }.read(
        &mut values,
        request,
        visit,
    )?;
    // The checksum, which is what reveals damaged values, comes after the last of them.
    io::copy(&mut values.take(length as u64 + 8), &mut io::sink())?;
    Ok(())
}

fn variables(mut rest: &[u8]) -> Result<Vec<Variable<'_>>, Problem> {
    let mut variables = Vec::new();
    while !rest.is_empty() {
        let (kind, length) = (word(&mut rest)?, word(&mut rest)? as usize);
        let body = rest.split_off(..length).ok_or(Problem::Truncated)?;
        if kind == MATRIX {
            variables.extend(variable(Box::new(body))?);
        } else if kind == COMPRESSED {
            let mut body = ZlibDecoder::new(body);
            if let [MATRIX, (1..)] = [word(&mut body)?, word(&mut body)?] {
                variables.extend(variable(Box::new(body))?);
            }
        }
        if variables.len() > MAX_VARIABLES {
            return Err(Problem::invalid(format!("it holds over {MAX_VARIABLES} arrays")));
        }
    }
    Ok(variables)
}

/// `None` for one that is not real numbers, such as text or a cell.
fn variable<'a>(mut values: Box<dyn Read + 'a>) -> Result<Option<Variable<'a>>, Problem> {
    let [class, flags, ..] = short_element(&mut values)?[..] else { return Ok(None) };
    if !NUMERIC_CLASSES.contains(&class) || flags & COMPLEX_OR_LOGICAL != 0 {
        return Ok(None);
    }
    let shape = short_element(&mut values)?;
    let shape = shape.as_chunks().0.iter().map(|&size| u32::from_le_bytes(size) as usize).collect();
    let name = String::from_utf8_lossy(&short_element(&mut values)?).into_owned();
    Ok(Some((name, shape, values)))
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
