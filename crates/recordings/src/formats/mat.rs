//! MATLAB's level 5 files, holding an array of depth frames or points.
//!
//! Frames are inflated one at a time, in the type that they are stored as. General readers widen
//! the whole array to its declared class, which for the benchmarks is four times the bytes.

use super::Request;
use super::element::Element;
use super::stack::{Stack, choose};
use super::values::Values;
use super::{Visit, hdf5};
use crate::Problem;
use flate2::bufread::ZlibDecoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const HEADER_BYTES: usize = 128;
const MAX_VARIABLES: usize = 10_000;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
/// From double to uint64.
const NUMERIC_CLASSES: std::ops::RangeInclusive<u8> = 6..=15;
const COMPLEX_OR_LOGICAL: u8 = 0x08 | 0x02;

/// Where a variable lies in its file, after its tag.
#[derive(Clone, Copy)]
struct Place {
    kind: u32,
    start: u64,
    length: u64,
}

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let (mut file, mut header) = (BufReader::new(File::open(path)?), [0; HEADER_BYTES]);
    file.read_exact(&mut header)?;
    match header[HEADER_BYTES - 4..] {
        [0, 1, b'I', b'M'] => {}
        [0, 2, b'I', b'M'] => return hdf5::read(path, request, visit),
        _ => return Err(Problem::invalid("not a little-endian MAT v5 or v7.3 file")),
    }
    let (_, place) = choose(variables(&mut file)?)?;
    file.seek(SeekFrom::Start(place.start))?;
    if place.kind == MATRIX {
        return read_variable(&mut file, place.length, request, visit);
    }
    let (mut values, length) = inflated(&mut file, place)?;
    read_variable(&mut values, length, request, visit)?;
    // The checksum, which is what reveals damaged values, comes after the last of them.
    Ok(values.skip(length + 8)?)
}

fn read_variable(
    mut values: &mut dyn Values,
    whole: u64,
    request: Request,
    visit: Visit,
) -> Result<(), Problem> {
    let (_, shape) = name_and_shape(&mut values)?.ok_or(Problem::Truncated)?;
    let (kind, length) = (word(&mut values)?, word(&mut values)? as usize);
    let (kind, bytes) = match kind {
        1..=6 => (if kind % 2 == 1 { 'i' } else { 'u' }, 1 << ((kind - 1) / 2)),
        7 => ('f', 4),
        9 => ('f', 8),
        12 => ('i', 8),
        13 => ('u', 8),
        _ => return Err(Problem::invalid(format!("values of MAT type {kind} are not depth"))),
    };
    let needed = shape.iter().try_fold(bytes, |bytes: usize, &size| bytes.checked_mul(size));
    if needed != Some(length) || length as u64 > whole {
        return Err(Problem::invalid("the array's size does not match its dimensions"));
    }
    let element = Element::little(kind, bytes);
    Stack { shape, column_major: true, element, from_matlab: true }.read(values, request, visit)
}

fn variables(file: &mut BufReader<File>) -> Result<Vec<(String, Vec<usize>, Place)>, Problem> {
    let (mut variables, end) = (Vec::new(), file.get_ref().metadata()?.len());
    for _ in 0..=MAX_VARIABLES {
        if file.fill_buf()?.is_empty() {
            return Ok(variables);
        }
        let (kind, length) = (word(file)?, word(file)?.into());
        let place = Place { kind, start: file.stream_position()?, length };
        if place.start + length > end {
            return Err(Problem::Truncated);
        }
        let found = match kind {
            MATRIX if length > 0 => name_and_shape(&mut file.take(length))?,
            COMPRESSED => match inflated(file, place)? {
                (_, 0) => None,
                (mut values, _) => name_and_shape(&mut values)?,
            },
            _ => None,
        };
        variables.extend(found.map(|(name, shape)| (name, shape, place)));
        file.seek(SeekFrom::Start(place.start + length))?;
    }
    Err(Problem::invalid(format!("it holds over {MAX_VARIABLES} arrays")))
}

/// A compressed variable after its own tag, and its length, which is 0 unless it is a matrix.
fn inflated(file: &mut impl BufRead, place: Place) -> io::Result<(Box<dyn Read + '_>, u64)> {
    let mut values = ZlibDecoder::new(file.take(place.length));
    let (kind, length) = (word(&mut values)?, word(&mut values)?);
    Ok((Box::new(values), if kind == MATRIX { length.into() } else { 0 }))
}

/// `None` for a variable that is not real numbers, such as text or a cell.
fn name_and_shape(values: &mut impl Read) -> Result<Option<(String, Vec<usize>)>, Problem> {
    let [class, flags, ..] = short_element(values)?[..] else { return Ok(None) };
    if !NUMERIC_CLASSES.contains(&class) || flags & COMPLEX_OR_LOGICAL != 0 {
        return Ok(None);
    }
    let shape = short_element(values)?;
    let shape = shape.as_chunks().0.iter().map(|&size| u32::from_le_bytes(size) as usize).collect();
    Ok(Some((String::from_utf8_lossy(&short_element(values)?).into_owned(), shape)))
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
