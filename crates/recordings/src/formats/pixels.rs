//! A depth image whose pixels lie in a container's message.

use super::Frame;
use super::element::Element;
use super::limits::checked_count;
use crate::Problem;
use ndarray::ArrayView2;

/// Buffers that serve frame after frame.
#[derive(Default)]
pub struct Pixels {
    whole: Vec<u16>,
    floats: Vec<f32>,
}

impl Pixels {
    /// Of 16-bit or float pixels, whose rows are `stride` bytes apart.
    pub fn frame<'a>(
        &'a mut self,
        bytes: &'a [u8],
        size: [usize; 2],
        stride: usize,
        element: Element,
    ) -> Result<Frame<'a>, Problem> {
        let ([width, height], count) = (size, checked_count(size)?);
        let row = width * element.bytes;
        if count == 0
            || stride < row
            || bytes.len() < stride.saturating_mul(height - 1).saturating_add(row)
        {
            return Err(Problem::invalid(format!(
                "a frame has too few bytes for its {width}x{height} pixels"
            )));
        }
        let rows = bytes.chunks(stride).take(height).map(|bytes| &bytes[..row]);
        macro_rules! decode {
            ($type:ty, $pixels:expr) => {{
                let in_place = bytemuck::try_cast_slice(&bytes[..row * height]).ok();
                let in_place = in_place.filter(|_| {
                    stride == row && element == Element::native(element.kind, element.bytes)
                });
                $pixels.clear();
                for row in
                    rows.filter(|_| in_place.is_none()).map(|row| row.as_chunks().0.iter().copied())
                {
                    match element.big_endian {
                        true => $pixels.extend(row.map(<$type>::from_be_bytes)),
                        false => $pixels.extend(row.map(<$type>::from_le_bytes)),
                    }
                }
                ArrayView2::from_shape((height, width), in_place.unwrap_or(&$pixels[..]))
                    .map_err(Problem::invalid)?
            }};
        }
        Ok(match element.bytes {
            2 => Frame::U16(decode!(u16, self.whole)),
            _ => Frame::F32(decode!(f32, self.floats)),
        })
    }
}
