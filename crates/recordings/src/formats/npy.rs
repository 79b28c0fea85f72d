//! NumPy's `.npy` and `.npz`.

use super::Request;
use super::element::Element;
use super::limits::read_whole;
use super::stack::{Stack, choose};
use super::values::Values;
use super::{Visit, Zip, pickle};
use crate::Problem;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

/// NumPy itself refuses headers of over 10,000 bytes.
const MAX_HEADER: usize = 1 << 16;

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    read_array(&mut BufReader::new(File::open(path)?), path.metadata()?.len(), request, visit)
}

pub fn read_zipped(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let (zip, mut members) = (Zip::open(path)?, Vec::new());
    zip.for_each_member(|name, member| {
        members.extend(name.strip_suffix(".npy").map(|n| (n.to_owned(), member)))
    })?;
    let mut arrays = Vec::new();
    for (name, member) in members {
        let mut header = Header::read(&mut zip.read(member)?)?;
        if header.is_pickled() && header.shape.len() == 1 {
            // It stands for a list of two-dimensional frames.
            header.shape.extend([2, 3]);
        }
        arrays.push((name, header.shape, member));
    }
    let (_, member) = choose(arrays)?;
    let mut values = zip.read(member)?;
    read_array(&mut values, member.length()?, request, visit)?;
    io::copy(&mut values, &mut io::sink())?;
    Ok(())
}

fn read_array(
    values: &mut dyn Values,
    length: u64,
    request: Request,
    visit: Visit,
) -> Result<(), Problem> {
    let header = Header::read(values)?;
    if !header.is_pickled() {
        let Header { element, column_major, shape } = header;
        let records =
            || Problem::fixable("it is an array of records", "save x, y and z as three columns");
        let element = Element::of_numpy(&element.ok_or_else(records)?)?;
        return Stack { shape, column_major, element, from_matlab: false }
            .read(values, request, visit);
    }
    let pickle = read_whole(values, length)?;
    let frames = pickle::arrays(&pickle)?;
    let wanted = request.frames(frames.len())?;
    let mut frames = frames.into_iter().take(wanted.end).skip(wanted.start);
    frames.try_for_each(|(stack, bytes)| {
        stack.read(&mut &bytes[..], Request { wanted: None, ..request }, visit)
    })
}

/// A Python dictionary of three keys. It is picked apart here because npyz's general parser takes
/// exponential time on nested brackets.
struct Header {
    /// `None` for records.
    element: Option<String>,
    column_major: bool,
    shape: Vec<usize>,
}

impl Header {
    fn read(reader: &mut dyn Values) -> Result<Self, Problem> {
        let damaged = || Problem::invalid("not a NumPy file, or its header is damaged");
        let (mut start, mut length) = ([0; 8], [0; 4]);
        reader.read_exact(&mut start)?;
        match start.split_at(6) {
            (b"\x93NUMPY", [1, _]) => reader.read_exact(&mut length[..2])?,
            (b"\x93NUMPY", [2 | 3, _]) => reader.read_exact(&mut length)?,
            _ => return Err(damaged()),
        }
        let length = Some(u32::from_le_bytes(length) as usize).filter(|&n| n <= MAX_HEADER);
        let mut text = vec![0; length.ok_or_else(damaged)?];
        reader.read_exact(&mut text)?;
        Self::parse(&String::from_utf8_lossy(&text).replace('"', "'")).ok_or_else(damaged)
    }

    fn parse(text: &str) -> Option<Self> {
        // The last mention, since a record's fields come first and may have any name.
        let value = |key| Some(text.rsplit_once(key)?.1.trim().strip_prefix(':')?.trim());
        let element = match value("'descr'")?.strip_prefix('\'') {
            Some(name) => Some(name.split_once('\'')?.0.into()),
            None => None,
        };
        let column_major = match value("'fortran_order'")?.split([',', '}']).next()?.trim() {
            "True" => true,
            "False" => false,
            _ => return None,
        };
        let sizes = value("'shape'")?.strip_prefix(['(', '['])?.split_once([')', ']'])?.0;
        // Python 2 writes long numbers as 12L.
        let size = |size: &str| size.trim().trim_end_matches('L').parse().ok();
        let shape = sizes.trim().split_terminator(',').map(size).collect::<Option<_>>()?;
        Some(Self { element, column_major, shape })
    }

    fn is_pickled(&self) -> bool {
        self.element.as_ref().is_some_and(|element| element.contains('O'))
    }
}
