//! Pictures of a model's input and of depth maps, as the bytes of GIF and PNG files.
//!
//! ```
//! let clouds = ndarray::Array3::<f32>::zeros((24, 96, 3));
//! let legend = pictures::Legend { name: "wave", unit: 1.7, lines: &[] };
//! assert!(pictures::animation(clouds.view(), 0.1, legend)?.starts_with(b"GIF89a"));
//! assert!(pictures::heat_map(ndarray::array![[0.0, 1.5]].view())?.starts_with(b"\x89PNG"));
//! # Ok::<(), pictures::Error>(())
//! ```

mod canvas;
mod clouds;

pub use canvas::heat_map;
pub use clouds::{Legend, animation, contact_sheet};

/// Whether a file's first bytes are those of a GIF, or of a PNG with a palette, as these are.
pub fn is_picture(start: &[u8]) -> bool {
    let is_indexed = |header: &png::Info| header.color_type == png::ColorType::Indexed;
    let mut decoder = png::Decoder::new(std::io::Cursor::new(start));
    start.starts_with(b"GIF8") || decoder.read_header_info().is_ok_and(is_indexed)
}

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("clouds must be [clouds, points, 3 or more], but are {0:?}")]
    Shape(Vec<usize>),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
}
