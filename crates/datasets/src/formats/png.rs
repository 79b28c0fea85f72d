//! 16-bit greyscale PNG frames.

use super::FrameSink;
use super::sink::Order;
use crate::error::At;
use crate::{Problem, Result};
use png::{BitDepth, ColorType, Compression, Decoder, DecodingError, Encoder};
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

pub fn read(frames: &[PathBuf], sink: &mut FrameSink) -> Result<()> {
    let mut pixels = Vec::new();
    frames.iter().try_for_each(|path| read_frame(path, &mut pixels, sink).at(path))
}

fn read_frame(
    path: &Path,
    pixels: &mut Vec<u16>,
    sink: &mut FrameSink,
) -> std::result::Result<(), Problem> {
    let mut reader = Decoder::new(Cursor::new(fs::read(path)?)).read_info()?;
    let info = reader.info();
    if (info.color_type, info.bit_depth) != (ColorType::Grayscale, BitDepth::Sixteen) {
        let colours = match info.color_type {
            ColorType::Grayscale => "grey",
            ColorType::GrayscaleAlpha => "grey with alpha",
            ColorType::Indexed => "palette colour",
            ColorType::Rgb => "RGB",
            ColorType::Rgba => "RGBA",
        };
        return Err(Problem::fixable(
            format!("it is {}-bit {colours}, not a depth image", info.bit_depth as u8),
            "export raw 16-bit depth rather than the colourised preview",
        ));
    }
    let size = [info.width as usize, info.height as usize];
    sink.check_size(size)?;
    pixels.resize(size[0] * size[1], 0);
    reader.next_frame(bytemuck::cast_slice_mut(pixels))?;
    pixels.iter_mut().for_each(|pixel| *pixel = u16::from_be(*pixel));
    sink.frame(pixels, Order::Rows)
}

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
