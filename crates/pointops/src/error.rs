use crate::Point;

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an operation refused its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{role} {index} is not finite: {point:?}")]
    NotFinite { role: &'static str, index: usize, point: Point },
    #[error("the radius must be finite and not negative, but is {0}")]
    Radius(f32),
    #[error("cannot sample {count} points from a cloud of {points}")]
    TooFewPoints { count: usize, points: usize },
    #[error("index {index} is outside a cloud of {points} points")]
    OutOfRange { index: usize, points: usize },
    #[error("cannot search an empty cloud")]
    EmptyCloud,
    #[error("{size} {what} are more than the limit of {limit}")]
    TooLarge { what: &'static str, size: u128, limit: usize },
    #[error("{role} must have shape {expected}, but have {found:?}")]
    Shape { role: &'static str, expected: String, found: Vec<usize> },
    #[error("the batch has {clouds} clouds but {others} {role}")]
    BatchSize { clouds: usize, others: usize, role: &'static str },
    #[error("cloud {cloud}: {error}")]
    InCloud { cloud: usize, error: Box<Error> },
    #[cfg(feature = "tch")]
    #[error("{role} must be {expected:?}, but are {found:?}")]
    Kind { role: &'static str, expected: tch::Kind, found: tch::Kind },
    #[cfg(feature = "tch")]
    #[error("the tensors are on two devices, {0:?} and {1:?}")]
    Devices(tch::Device, tch::Device),
    #[cfg(feature = "cuda")]
    #[error(transparent)]
    Cuda(#[from] torch_kernels::Error),
    #[cfg(feature = "tch")]
    #[error(transparent)]
    Torch(#[from] tch::TchError),
}

impl Error {
    pub(crate) fn in_cloud(self, cloud: usize) -> Self {
        Self::InCloud { cloud, error: Box::new(self) }
    }
}
