/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an encoder could not be opened or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("an empty cloud has no joints")]
    Empty,
    #[error("the encoder's joints are not finite")]
    NotFinite,
    #[error(transparent)]
    File(#[from] archive::Error),
    #[error(transparent)]
    Graph(#[from] graph::Error),
}
