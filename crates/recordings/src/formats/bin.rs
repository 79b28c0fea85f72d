//! MSR Action3D's own format: frames, width and height, then rows of pixels, all as `i32`.

use super::Request;
use super::Visit;
use super::element::Element;
use super::limits::checked_count;
use super::stack::Stack;
use crate::Problem;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let mut file = File::open(path)?;
    let mut header = [[0; 4]; 3];
    file.read_exact(header.as_flattened_mut())?;
    let [frames, width, height] = header.map(|field| u32::from_le_bytes(field) as usize);

    let frame_bytes = (checked_count([width, height])? * size_of::<u32>()) as u64;
    let (expected, found) = (12 + frames as u64 * frame_bytes, file.metadata()?.len());
    if found < expected {
        return Err(Problem::Truncated);
    } else if found > expected {
        let what = format!("{frames} frames take {expected} bytes, but the file has {found}");
        return Err(Problem::Invalid(what));
    }
    let (shape, element) = (vec![frames, height, width], Element::little('i', 4));
    Stack { shape, column_major: false, element, from_matlab: false }.read(
        &mut BufReader::new(file),
        request,
        visit,
    )
}
