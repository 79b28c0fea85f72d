/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a network could not be built or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{role} must have shape {expected}, but has {found:?}")]
    Shape { role: String, expected: String, found: Vec<i64> },
    #[error("cannot use device `{name}`: {cause}")]
    Device { name: String, cause: String },
    #[error(transparent)]
    Graph(#[from] graph::Error),
    #[error(transparent)]
    Points(#[from] pointops::Error),
    #[error(transparent)]
    Cuda(#[from] torch_kernels::Error),
    #[error(transparent)]
    Torch(#[from] tch::TchError),
}

impl From<Error> for graph::Error {
    fn from(error: Error) -> Self {
        Self::Backend(error.into())
    }
}
