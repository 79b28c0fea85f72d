//! Greyscale TIFF, with one frame a page.

use super::frame::not_depth;
use super::limits::{check_claim, checked_count};
use super::stack::Request;
use super::{Frame, Visit};
use crate::Problem;
use ndarray::ArrayView2;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::{ColorType, TiffError};

pub fn read(path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
    let mut decoder = Decoder::new(BufReader::new(File::open(path)?))?;
    let (length, end) = (path.metadata()?.len(), request.wanted.and_then(|wanted| wanted.end));
    let (mut pages, mut claimed) = (0, 0);
    loop {
        (pages, claimed) = (pages + 1, claimed + 2 * checked_count(size(&mut decoder)?)? as u64);
        check_claim(claimed, length)?;
        if !decoder.more_images() || end == Some(pages) {
            break;
        }
        decoder.next_image()?;
    }
    for page in request.frames(pages)? {
        decoder.seek_to_image(page)?;
        match decoder.colortype()? {
            ColorType::Gray(16..) => {}
            ColorType::Gray(bits) => return Err(not_depth(bits, "grey")),
            other => return Err(not_depth(other.bit_depth(), "colour")),
        }
        let size @ [width, height] = size(&mut decoder)?;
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

fn size(decoder: &mut Decoder<BufReader<File>>) -> Result<[usize; 2], TiffError> {
    Ok(<[u32; 2]>::from(decoder.dimensions()?).map(|side| side as usize))
}

impl From<TiffError> for Problem {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            other => Self::Invalid(format!("not a readable TIFF: {other}")),
        }
    }
}
