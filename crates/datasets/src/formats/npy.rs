//! NumPy's `.npy` and `.npz`.

use super::element::Element;
use super::stack::{MAX_BYTES, Request, Stack, choose};
use super::{Visit, Zip, pickle};
use crate::Problem;
use npyz::{DType, NpyHeader, Order};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let mut file = BufReader::new(File::open(path)?);
    read_array(&header(&mut file)?, &mut file, request, visit)
}

pub fn read_zipped(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let (zip, mut members) = (Zip::open(path)?, Vec::new());
    zip.for_each_member(|name, member| {
        members.extend(name.strip_suffix(".npy").map(|n| (n.to_owned(), member)))
    })?;
    let mut arrays = Vec::new();
    for (name, member) in members {
        let header = header(&mut zip.read(member)?)?;
        let mut shape = shape(&header);
        if header.uses_pickled_array() && shape.len() == 1 {
            // It stands for a list of two-dimensional frames.
            shape.extend([2, 3]);
        }
        arrays.push((name, shape, member));
    }
    let mut values = zip.read(choose(arrays)?.1)?;
    read_array(&header(&mut values)?, &mut values, request, visit)?;
    io::copy(&mut values, &mut io::sink())?;
    Ok(())
}

fn header(reader: &mut impl Read) -> Result<NpyHeader, Problem> {
    let mut start = [0; 12];
    reader.read_exact(&mut start)?;
    // From version 2 the header's length has four bytes, and the parser allocates what they claim.
    if start[6] > 1 && start[10..] != [0, 0] {
        return Err(Problem::invalid("not a NumPy file, or its header is damaged"));
    }
    Ok(NpyHeader::from_reader(start.as_slice().chain(reader))?)
}

fn shape(header: &NpyHeader) -> Vec<usize> {
    header.shape().iter().map(|&size| size as usize).collect()
}

fn read_array(
    header: &NpyHeader,
    values: &mut dyn Read,
    request: Request,
    visit: Visit,
) -> Result<(), Problem> {
    let DType::Plain(element) = header.dtype() else {
        return Err(Problem::fixable(
            "it is an array of records",
            "save x, y and z as three columns",
        ));
    };
    if !header.uses_pickled_array() {
        let (element, column_major) =
            (Element::of_numpy(&element.to_string())?, header.order() == Order::Fortran);
        return Stack { shape: shape(header), column_major, element, from_matlab: false }
            .read(values, request, visit);
    }
    let mut bytes = Vec::new();
    if values.take(MAX_BYTES as u64).read_to_end(&mut bytes)? == MAX_BYTES {
        return Err(Problem::invalid(format!("a pickled array may take up to {MAX_BYTES} bytes")));
    }
    let frames = pickle::arrays(&bytes)?;
    let wanted = request.frames(frames.len())?;
    let mut frames = frames.into_iter().take(wanted.end).skip(wanted.start);
    frames.try_for_each(|(stack, bytes)| {
        stack.read(&mut &*bytes, Request { wanted: None, ..request }, visit)
    })
}
