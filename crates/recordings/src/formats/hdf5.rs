//! MATLAB's v7.3 files, which are HDF5 with each array's axes reversed.

use super::Request;
use super::Visit;
use super::element::Element;
use super::limits::{MAX_BYTES, check_claim};
use super::stack::{Stack, choose};
use super::values::Values;
use crate::Problem;
use hdf5_pure::{DType, Dataset, File};
use std::io::{self, Cursor, Read};
use std::path::Path;

/// Of a chunk, or of the chunks that share a frame. Unpacking holds a few copies of it.
const MAX_BLOCK: u64 = MAX_BYTES as u64 / 2;

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let length = path.metadata()?.len();
    let root = File::open_streaming(path).map_err(unreadable)?.root();
    let mut arrays = Vec::new();
    for name in root.datasets().map_err(unreadable)? {
        let dataset = root.dataset(&name).map_err(unreadable)?;
        let shape =
            dataset.shape().map_err(unreadable)?.iter().rev().map(|&size| size as usize).collect();
        let width = match dataset.dtype() {
            Ok(DType::U16 | DType::I16) => 2,
            Ok(DType::U32 | DType::I32 | DType::F32) => 4,
            Ok(DType::U64 | DType::I64 | DType::F64) => 8,
            _ => continue,
        };
        arrays.push((name, shape, (dataset, width)));
    }
    let (shape, (dataset, width)) = choose(arrays)?;
    let (&rows, row) = shape.split_last().ok_or_else(|| unreadable("an array has no axes"))?;
    let row = row.iter().fold(width, |bytes: u64, &size| bytes.saturating_mul(size as u64));
    check_claim(row.saturating_mul(rows as u64), length)?;
    let step = rows_a_chunk(&dataset, width, length)?.clamp(1, rows.max(1) as u64);
    if row.saturating_mul(step) > MAX_BLOCK {
        let what = format!("its frames are stored in blocks of over {MAX_BLOCK} bytes");
        return Err(Problem::Invalid(what));
    }

    let native = if let Ok(DType::U16) = dataset.dtype() { ('u', 2) } else { ('f', 4) };
    let element = Element::native(native.0, native.1);
    let row = row / width * element.bytes as u64;
    let (rows, block) = (rows as u64, Cursor::default());
    let mut values = Rows { dataset, element, row, rows, step, next: 0, block };
    Stack { shape, column_major: true, element, from_matlab: true }.read(
        &mut values,
        request,
        visit,
    )
}

/// The library allocates what a chunk claims before it reads it, so that is checked here.
fn rows_a_chunk(dataset: &Dataset, width: u64, length: u64) -> Result<u64, Problem> {
    let Some(chunk) = dataset.chunk_shape().map_err(unreadable)? else { return Ok(1) };
    let unpacked = chunk.iter().fold(width, |bytes, &size| bytes.saturating_mul(size));
    let stored = dataset.chunks().map_err(unreadable)?.into_iter().map(|chunk| chunk.storage_size);
    if unpacked > MAX_BLOCK || stored.fold(0, u64::saturating_add) > length {
        return Err(unreadable("a chunk claims more than the file or the limit holds"));
    }
    Ok(chunk.first().copied().unwrap_or(1))
}

/// An array's values, read whole chunks of its slowest axis at a time, so that each is inflated once.
struct Rows {
    dataset: Dataset,
    element: Element,
    /// The bytes that one step of the slowest axis gives.
    row: u64,
    rows: u64,
    step: u64,
    next: u64,
    block: Cursor<Vec<u8>>,
}

impl Rows {
    fn load(&mut self) -> Result<(), hdf5_pure::Error> {
        let Self { dataset, next, .. } = self;
        let count = self.step.min(self.rows - *next);
        self.block = Cursor::new(match self.element.bytes {
            2 => bytemuck::cast_slice(&dataset.read_u16_rows(*next, count)?).to_vec(),
            _ => bytemuck::cast_slice(&dataset.read_f32_rows(*next, count)?).to_vec(),
        });
        *next += count;
        Ok(())
    }
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 && self.next < self.rows {
            self.load().map_err(io::Error::other)?;
        }
        self.block.read(buffer)
    }
}

impl Values for Rows {
    /// Nothing has been read yet.
    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        self.next = bytes.checked_div(self.row * self.step).unwrap_or(0) * self.step;
        let within = bytes - self.next * self.row;
        io::copy(&mut self.take(within), &mut io::sink()).map(drop)
    }
}

fn unreadable(error: impl std::fmt::Display) -> Problem {
    Problem::invalid(format!("not a readable MAT v7.3 file: {error}"))
}
