/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a network could not be built or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("`{key}` must be {expected}, but is {value}")]
    Setting { key: String, expected: String, value: String },
    #[error("{role} must have shape {expected}, but have {found:?}")]
    Shape { role: &'static str, expected: String, found: Vec<i64> },
    #[error(transparent)]
    Points(#[from] pointops::Error),
    #[error(transparent)]
    Cuda(#[from] torch_kernels::Error),
    #[error(transparent)]
    Torch(#[from] tch::TchError),
}
