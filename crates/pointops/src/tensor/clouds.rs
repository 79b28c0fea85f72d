use crate::{Error, Result, check};
use tch::{Kind, Tensor};

/// A batch of clouds. Every operation takes one of these, or a plain `&Tensor`.
#[derive(Clone, Copy, Debug)]
pub struct Clouds<'a> {
    points: &'a Tensor,
    lengths: Option<&'a [usize]>,
    known_finite: bool,
}

impl<'a> From<&'a Tensor> for Clouds<'a> {
    fn from(points: &'a Tensor) -> Self {
        Self { points, lengths: None, known_finite: false }
    }
}

impl<'a> Clouds<'a> {
    /// Clouds of different sizes: only the first `lengths[i]` points of cloud `i` count.
    pub fn ragged(points: &'a Tensor, lengths: &'a [usize]) -> Self {
        Self { points, lengths: Some(lengths), known_finite: false }
    }

    /// Skips the check for non-finite points on a GPU, where reading its verdict makes the host
    /// wait. If there are such points after all, the indices are meaningless but in range.
    pub fn known_finite(self) -> Self {
        Self { known_finite: true, ..self }
    }

    pub(super) fn tensor(&self) -> &'a Tensor {
        self.points
    }

    pub(super) fn checked(self, role: &'static str) -> Result<Checked> {
        let (clouds, capacity) = match self.points.size()[..] {
            [clouds, capacity, 3] => (clouds as usize, capacity as usize),
            _ => return Err(wrong_shape(role, "[clouds, points, 3]", self.points)),
        };
        expect_kind(role, Kind::Float, self.points)?;
        check::cloud_size(capacity)?;
        let lengths = self.lengths.map_or_else(|| vec![capacity; clouds], Vec::from);
        check::batch_size(clouds, lengths.len(), "lengths")?;
        if let Some(cloud) = lengths.iter().position(|&length| length > capacity) {
            let error = Error::TooFewPoints { count: lengths[cloud], points: capacity };
            return Err(error.in_cloud(cloud));
        }
        let points = self.points.f_detach()?.f_contiguous()?;
        Ok(Checked { points, capacity, lengths, known_finite: self.known_finite })
    }
}

/// Contiguous `f32` `[lengths.len(), capacity, 3]`, with no length above the capacity.
pub(super) struct Checked {
    pub points: Tensor,
    pub capacity: usize,
    pub lengths: Vec<usize>,
    #[allow(dead_code, reason = "only the CUDA path asks")]
    pub known_finite: bool,
}

impl Checked {
    /// Applies a rule to each cloud's number and length.
    pub fn each(&self, rule: impl Fn(usize, usize) -> Result<()>) -> Result<()> {
        let mut lengths = self.lengths.iter().enumerate();
        lengths.try_for_each(|(cloud, &length)| rule(cloud, length).map_err(|e| e.in_cloud(cloud)))
    }
}

pub(super) fn wrong_shape(role: &'static str, expected: &str, tensor: &Tensor) -> Error {
    let found = tensor.size().into_iter().map(|size| size as usize).collect();
    Error::Shape { role, expected: expected.into(), found }
}

pub(super) fn expect_kind(role: &'static str, expected: Kind, tensor: &Tensor) -> Result<()> {
    let found = tensor.f_kind()?;
    if found == expected { Ok(()) } else { Err(Error::Kind { role, expected, found }) }
}

pub(super) fn same_device(a: &Tensor, b: &Tensor) -> Result<()> {
    if a.device() == b.device() { Ok(()) } else { Err(Error::Devices(a.device(), b.device())) }
}
