/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an encoder could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("`{key}` must be {expected}, but is {value}")]
    Setting { key: String, expected: String, value: String },
    #[error("clouds must be [.., points, 3 or more], but are {0:?}")]
    Shape(Vec<usize>),
    #[error(transparent)]
    Graph(#[from] graph::Error),
}
