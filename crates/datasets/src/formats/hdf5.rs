//! MATLAB's v7.3 files, which are HDF5 with each array's axes reversed.

use super::Visit;
use super::element::Element;
use super::stack::{MAX_BYTES, Request, Stack, choose};
use crate::Problem;
use hdf5_pure::{DType, Dataset, File};
use std::io::{self, Cursor, Read};

pub fn read(bytes: Vec<u8>, request: Request, visit: Visit) -> Result<(), Problem> {
    let length = bytes.len() as u64;
    let root = File::from_bytes(bytes).map_err(unreadable)?.root();
    let mut arrays = Vec::new();
    for name in root.datasets().map_err(unreadable)? {
        let dataset = root.dataset(&name).map_err(unreadable)?;
        let shape =
            dataset.shape().map_err(unreadable)?.iter().rev().map(|&size| size as usize).collect();
        use DType::{F32, F64, I16, I32, I64, U16, U32, U64};
        if let Ok(F32 | F64 | I16 | I32 | I64 | U16 | U32 | U64) = dataset.dtype() {
            arrays.push((name, shape, dataset));
        }
    }
    let (shape, dataset) = choose(arrays)?;
    let (&rows, row) = shape.split_last().ok_or_else(|| unreadable("an array has no axes"))?;
    // Whole chunks, so that each is inflated once.
    let chunk = dataset.chunk_shape().map_err(unreadable)?;
    if let Some(chunk) = &chunk {
        // The library allocates what a chunk claims before it reads it.
        let unpacked = chunk.iter().fold(8, |bytes: u64, &size| bytes.saturating_mul(size));
        let mut stored =
            dataset.chunks().map_err(unreadable)?.into_iter().map(|chunk| chunk.storage_size);
        if unpacked > MAX_BYTES as u64 || stored.any(|size| size > length) {
            return Err(unreadable("a chunk claims more than the file or the limit holds"));
        }
    }
    let chunk = chunk.and_then(|chunk| chunk.first().copied());
    let step = chunk.unwrap_or(1).clamp(1, rows.max(1) as u64);
    if row.iter().fold(step.saturating_mul(4), |bytes, &size| bytes.saturating_mul(size as u64))
        > MAX_BYTES as u64
    {
        return Err(Problem::invalid(format!(
            "its frames are stored in blocks of over {MAX_BYTES} bytes"
        )));
    }
    let mut values = Rows { dataset, next: 0, rows: rows as u64, step, block: Cursor::default() };
    let element = Element { big_endian: cfg!(target_endian = "big"), ..Element::little('f', 4) };
    Stack { shape, column_major: true, element, from_matlab: true }.read(
        &mut values,
        request,
        visit,
    )
}

/// An array's values as `f32`, a few steps of its slowest axis at a time.
struct Rows {
    dataset: Dataset,
    next: u64,
    rows: u64,
    step: u64,
    block: Cursor<Vec<u8>>,
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 && self.next < self.rows {
            let count = self.step.min(self.rows - self.next);
            let values = self.dataset.read_f32_rows(self.next, count).map_err(io::Error::other)?;
            (self.block, self.next) =
                (Cursor::new(bytemuck::pod_collect_to_vec(&values)), self.next + count);
        }
        self.block.read(buffer)
    }
}

fn unreadable(error: impl std::fmt::Display) -> Problem {
    Problem::invalid(format!("not a readable MAT v7.3 file: {error}"))
}
