//! Greyscale TIFF, with one frame a page.

use super::Request;
use super::frame::not_depth;
use super::limits::{check_claim, checked_count};
use super::{Frame, Visit};
use crate::Problem;
use ndarray::ArrayView2;
use std::fs::File;
use std::io::{self, BufReader, Chain, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::{PhotometricInterpretation, Tag};
use tiff::{ColorType, TiffError};

/// Where each page lies. A page names only the next, so this visits them all.
pub fn pages(path: &Path) -> Result<Vec<u64>, Problem> {
    let mut decoder = Decoder::new(BufReader::new(File::open(path)?))?;
    let description = decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default();
    let (length, mut pages, mut claimed) = (path.metadata()?.len(), Vec::new(), 0);
    loop {
        pages.extend(decoder.ifd_pointer().map(|page| page.0));
        claimed += 2 * checked_count(size(&mut decoder)?)? as u64;
        check_claim(claimed, length)?;
        if !decoder.more_images() {
            break;
        }
        decoder.next_image()?;
    }
    // ImageJ gives a stack of over 4 GB one page, which would pass for a clip of one frame.
    let stacked = description.lines().any(|line| line.starts_with("images=") && line != "images=1");
    if pages.len() == 1 && description.starts_with("ImageJ=") && stacked {
        let what = "it is an ImageJ stack with a page for its first frame only";
        return Err(Problem::fixable(what, "save it as a folder of frames"));
    }
    Ok(pages)
}

pub fn read(path: &Path, pages: &[u64], request: Request, visit: Visit) -> Result<(), Problem> {
    let wanted = request.frames(pages.len())?;
    let mut decoder = Decoder::new(FromPage::open(path, pages[wanted.start])?)?;
    for later in 0..wanted.len() {
        if later > 0 {
            decoder.next_image()?;
        }
        // The decoder would turn such values round, and other readers do not.
        let white_is_zero = PhotometricInterpretation::WhiteIsZero.to_u16();
        if decoder.find_tag_unsigned(Tag::PhotometricInterpretation)? == Some(white_is_zero) {
            return Err(Problem::fixable("its zero is white", "save it as min-is-black"));
        }
        match decoder.colortype()? {
            ColorType::Gray(16..) => {}
            ColorType::Gray(bits) => return Err(not_depth(bits, "grey")),
            other => return Err(not_depth(other.bit_depth(), "colour")),
        }
        let size @ [width, height] = size(&mut decoder)?;
        let floats: Vec<f32> = match decoder.read_image()? {
            DecodingResult::U16(pixels) => {
                visit(Frame::of_rows(&pixels, size)?.into())?;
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
        visit(
            Frame::F32(ArrayView2::from_shape((height, width), &floats).map_err(Problem::invalid)?)
                .into(),
        )?;
    }
    Ok(())
}

/// The file, with a header that names another page as its first. The decoder can start nowhere else.
struct FromPage(Chain<Cursor<Vec<u8>>, BufReader<File>>);

impl FromPage {
    fn open(path: &Path, page: u64) -> io::Result<Self> {
        let (mut file, mut header) = (BufReader::new(File::open(path)?), vec![0; 8]);
        file.read_exact(&mut header)?;
        // Version 43 is BigTIFF. Either way the offset is the header's second half.
        let width = if header[2..4].contains(&43) { 8 } else { 4 };
        header.truncate(width);
        header.extend(&page.to_le_bytes()[..width]);
        if header.starts_with(b"MM") {
            header[width..].reverse();
        }
        Ok(Self(Cursor::new(header).chain(file)))
    }
}

impl Read for FromPage {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for FromPage {
    /// The header has been read by now.
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.0.get_mut().1.seek(place)
    }
}

fn size(decoder: &mut Decoder<impl Read + Seek>) -> Result<[usize; 2], TiffError> {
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
