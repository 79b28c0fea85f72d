/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a map could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("`{key}` must be from {low} to {high}, but is {value}")]
    Setting { key: &'static str, low: usize, high: usize, value: usize },
    #[error("the motion map needs `frames` to be at least 2")]
    TooFewFrames,
    #[error("a sequence must be [frames, channels], but is {0:?}")]
    Shape(Vec<usize>),
    #[error(transparent)]
    Graph(#[from] graph::Error),
}
