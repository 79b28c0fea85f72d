//! The bytes of a ROS message: packed for ROS 1, and aligned as CDR for ROS 2.

use crate::Problem;

pub struct Wire<'a> {
    bytes: &'a [u8],
    at: usize,
    big_endian: bool,
    /// The most that a number is aligned to.
    alignment: usize,
}

impl<'a> Wire<'a> {
    pub fn ros1(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, big_endian: false, alignment: 1 }
    }

    pub fn cdr(bytes: &'a [u8]) -> Result<Self, Problem> {
        match bytes {
            &[0, kind @ (0 | 1 | 6 | 7), _, _, ref bytes @ ..] => Ok(Self {
                bytes,
                at: 0,
                big_endian: kind % 2 == 0,
                alignment: if kind < 2 { 8 } else { 4 },
            }),
            _ => Err(Problem::invalid("a message is not in CDR, as ROS 2 writes it")),
        }
    }

    pub fn is_ros1(&self) -> bool {
        self.alignment == 1
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.bytes.len()
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Problem> {
        let taken = self.bytes.get(self.at..).and_then(|rest| rest.get(..length));
        self.at = self.at.saturating_add(length);
        taken.ok_or_else(|| Problem::invalid("a message or record is damaged"))
    }

    /// A number's bytes, the lowest first.
    fn number<const N: usize>(&mut self) -> Result<[u8; N], Problem> {
        self.at = self.at.next_multiple_of(N.min(self.alignment));
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub fn byte(&mut self) -> Result<u8, Problem> {
        self.number().map(u8::from_le_bytes)
    }

    pub fn whole(&mut self) -> Result<usize, Problem> {
        Ok(u32::from_le_bytes(self.number()?) as usize)
    }

    pub fn float(&mut self) -> Result<f32, Problem> {
        self.number().map(f32::from_le_bytes)
    }

    pub fn doubles(&mut self, count: usize) -> Result<Vec<f32>, Problem> {
        (0..count).map(|_| Ok(f64::from_le_bytes(self.number()?) as f32)).collect()
    }

    /// Seconds and nanoseconds, as nanoseconds.
    pub fn time(&mut self) -> Result<u64, Problem> {
        Ok(self.whole()? as u64 * 1_000_000_000 + self.whole()? as u64)
    }

    /// After their count.
    pub fn bytes(&mut self) -> Result<&'a [u8], Problem> {
        let length = self.whole()?;
        self.take(length)
    }

    pub fn text(&mut self) -> Result<&'a str, Problem> {
        Ok(str::from_utf8(self.bytes()?).unwrap_or_default().trim_end_matches('\0'))
    }
}
