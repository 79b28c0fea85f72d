//! MSR Action3D's own format: frames, width and height, then rows of pixels, all as `i32`.

use super::sink::Order;
use super::{FrameSink, Frames};
use crate::Problem;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

pub fn read(path: &Path, wanted: &Frames, sink: &mut FrameSink) -> Result<(), Problem> {
    let mut file = File::open(path)?;
    let mut header = [[0; 4]; 3];
    file.read_exact(header.as_flattened_mut())?;
    let [frames, width, height] = header.map(|field| u32::from_le_bytes(field) as usize);
    sink.check_size([width, height])?;

    let frame_bytes = (width * height * size_of::<i32>()) as u64;
    let (expected, found) = (12 + frames as u64 * frame_bytes, file.metadata()?.len());
    if found < expected {
        return Err(Problem::Truncated);
    } else if found > expected {
        let what = format!("{frames} frames take {expected} bytes, but the file has {found}");
        return Err(Problem::Invalid(what));
    }
    let wanted = wanted.of(frames)?;
    file.seek_relative((wanted.start as u64 * frame_bytes) as i64)?;
    sink.raw_frames::<i32>(&mut file, wanted.len(), Order::Rows)
}
