//! Greyscale TIFF, with one frame a page.

use super::frame::{checked_count, not_depth};
use super::stack::Request;
use super::{Frame, Visit};
use crate::Problem;
use ndarray::ArrayView2;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::{ColorType, TiffError};

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let mut decoder = Decoder::new(Cursor::new(fs::read(path)?))?;
    let mut pages = 1;
    while decoder.more_images() {
        decoder.next_image()?;
        pages += 1;
    }
    for page in request.frames(pages)? {
        decoder.seek_to_image(page)?;
        match decoder.colortype()? {
            ColorType::Gray(16..) => {}
            ColorType::Gray(bits) => return Err(not_depth(bits, "grey")),
            other => return Err(not_depth(other.bit_depth(), "colour")),
        }
        let size @ [width, height] =
            <[u32; 2]>::from(decoder.dimensions()?).map(|side| side as usize);
        checked_count(size)?;
        let floats: Vec<f32> = match decoder.read_image()? {
            DecodingResult::U16(pixels) => {
                visit(Frame::of_rows(&pixels, size)?)?;
                continue;
            }
            DecodingResult::F32(pixels) => pixels,
            DecodingResult::F64(pixels) => pixels.into_iter().map(|pixel| pixel as f32).collect(),
            DecodingResult::I16(pixels) => pixels.into_iter().map(f32::from).collect(),
            DecodingResult::I32(pixels) => pixels.into_iter().map(|pixel| pixel as f32).collect(),
            DecodingResult::U32(pixels) => pixels.into_iter().map(|pixel| pixel as f32).collect(),
            _ => {
                return Err(Problem::fixable(
                    "its pixel type is not supported",
                    "save 16-bit depth",
                ));
            }
        };
        visit(Frame::F32(
            ArrayView2::from_shape((height, width), &floats).map_err(Problem::invalid)?,
        ))?;
    }
    Ok(())
}

impl From<TiffError> for Problem {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            other => Self::Invalid(format!("not a readable TIFF: {other}")),
        }
    }
}
