//! Depth with no header: little-endian pixels, row by row, at the camera's size.

use super::element::Element;
use super::stack::Stack;
use super::{Request, Visit};
use crate::Problem;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// A file is 16-bit frames, back to back. One frame of a folder may also be 32-bit floats.
pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let [width, height] = request.scene.camera.ok_or_else(Problem::no_camera)?.size();
    let (length, frame) = (path.metadata()?.len(), 2 * (width * height) as u64);
    let (frames, element) = match (length / frame, length % frame) {
        (2, 0) if request.wanted.is_none() => (1, Element::little('f', 4)),
        (frames @ 1.., 0) => (frames as usize, Element::little('u', 2)),
        _ => {
            let what = format!(
                "it has {length} bytes, but a 16-bit frame of {width}x{height} has {frame}"
            );
            return Err(Problem::fixable(what, "check `camera`, and that the file is depth"));
        }
    };
    Stack { shape: vec![frames, height, width], column_major: false, element, from_matlab: false }
        .read(&mut BufReader::new(File::open(path)?), request, visit)
}
