//! 16-bit greyscale PNG frames.

use super::frame::not_depth;
use super::limits::checked_count;
use super::{Frame, Visit};
use crate::error::At;
use crate::{Problem, Result};
use png::{BitDepth, ColorType, Compression, Decoder, DecodingError, Encoder};
use std::fs;
use std::io::{BufReader, Cursor};
use std::path::Path;

const DEPTH: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Sixteen);

pub fn read(bytes: &[u8], visit: Visit) -> std::result::Result<(), Problem> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info()?;
    let info = reader.info();
    if (info.color_type, info.bit_depth) != DEPTH {
        let colours = match info.color_type {
            ColorType::Grayscale => "grey",
            ColorType::GrayscaleAlpha => "grey with alpha",
            ColorType::Indexed => "palette colour",
            ColorType::Rgb => "RGB",
            ColorType::Rgba => "RGBA",
        };
        return Err(not_depth(info.bit_depth as u8, colours));
    }
    let size = [info.width as usize, info.height as usize];
    let mut pixels = vec![0; checked_count(size)?];
    reader.next_frame(bytemuck::cast_slice_mut(&mut pixels))?;
    pixels.iter_mut().for_each(|pixel| *pixel = u16::from_be(*pixel));
    visit(Frame::of_rows(&pixels, size)?.into())
}

pub fn is_depth(path: &Path) -> bool {
    let is_depth = |info: &png::Info| (info.color_type, info.bit_depth) == DEPTH;
    fs::File::open(path)
        .is_ok_and(|file| Decoder::new(BufReader::new(file)).read_header_info().is_ok_and(is_depth))
}

/// Saves a frame of 16-bit depth, given row by row.
pub fn write(path: &Path, [width, height]: [usize; 2], frame: &[u16]) -> Result<()> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_depth(BitDepth::Sixteen);
    encoder.set_compression(Compression::Fast);
    let pixels: Vec<_> = frame.iter().map(|pixel| pixel.to_be_bytes()).collect();
    let written =
        encoder.write_header().and_then(|mut w| w.write_image_data(pixels.as_flattened()));
    written.map_err(Problem::invalid).at(path)?;
    fs::write(path, file).at(path)
}

impl From<DecodingError> for Problem {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            other => Self::Invalid(format!("not a readable PNG: {other}")),
        }
    }
}
