//! The types that files store numbers as.

use crate::Problem;
use fearless_simd::{Level, dispatch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Element {
    /// NumPy's letter: `u`, `i` or `f`.
    pub kind: char,
    pub bytes: usize,
    pub big_endian: bool,
}

impl Element {
    pub const fn little(kind: char, bytes: usize) -> Self {
        Self { kind, bytes, big_endian: false }
    }

    pub const fn native(kind: char, bytes: usize) -> Self {
        Self { kind, bytes, big_endian: cfg!(target_endian = "big") }
    }

    /// From NumPy's notation, such as `<f4`.
    pub fn of_numpy(text: &str) -> Result<Self, Problem> {
        let mut letters = text.trim_start_matches(['<', '>', '|', '=']).chars();
        match (letters.next(), letters.as_str().parse()) {
            (Some(kind @ ('u' | 'i' | 'f')), Ok(bytes @ (1 | 2 | 4 | 8))) => {
                Ok(Self { kind, bytes, big_endian: text.starts_with('>') })
            }
            _ => Err(Problem::invalid(format!("values of type `{text}` are not depth or points"))),
        }
    }

    /// Replaces `values` by those that start at every `stride` bytes.
    pub fn decode(self, bytes: &[u8], stride: usize, values: &mut Vec<f32>) -> Result<(), Problem> {
        macro_rules! decode {
            ($type:ty) => {{
                let fields =
                    bytes.chunks(stride).filter_map(|record| record.first_chunk().copied());
                if self.big_endian || stride != self.bytes {
                    values.clear();
                }
                match self.big_endian {
                    // The usual case, in a form that is vectorised.
                    false if stride == self.bytes => {
                        let fields = bytes.as_chunks().0;
                        let widened = fields.iter().map(|&f| <$type>::from_le_bytes(f) as f32);
                        values.resize(fields.len(), 0.0);
                        let values = values.iter_mut();
                        dispatch!(Level::new(), _simd => for (value, new) in values.zip(widened) {
                            *value = new;
                        })
                    }
                    true => values.extend(fields.map(|field| <$type>::from_be_bytes(field) as f32)),
                    false => {
                        values.extend(fields.map(|field| <$type>::from_le_bytes(field) as f32))
                    }
                }
            }};
        }
        match (self.kind, self.bytes) {
            ('u', 1) => decode!(u8),
            ('u', 2) => decode!(u16),
            ('u', 4) => decode!(u32),
            ('u', 8) => decode!(u64),
            ('i', 1) => decode!(i8),
            ('i', 2) => decode!(i16),
            ('i', 4) => decode!(i32),
            ('i', 8) => decode!(i64),
            ('f', 4) => decode!(f32),
            ('f', 8) => decode!(f64),
            (kind, bytes) => {
                let what = format!("values of type {kind}{bytes} are not supported");
                return Err(Problem::fixable(what, "save them as 32-bit floats"));
            }
        }
        Ok(())
    }
}
