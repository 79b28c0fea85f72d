use std::path::{Path, PathBuf};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a config could not be read or changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("unknown config key `{key}`\n  help: the keys there are {}", known.join(", "))]
    UnknownKey { key: String, known: Vec<String> },
    #[error("config key `{key}`: {problem}")]
    Setting { key: String, problem: String },
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: String },
    #[error(transparent)]
    Data(#[from] datasets::Error),
    #[error(transparent)]
    Clip(#[from] clips::Error),
    #[error(transparent)]
    Model(#[from] models::Error),
    #[error(transparent)]
    Text(#[from] datasets::recordings::Error),
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn setting(key: impl ToString, problem: impl ToString) -> Self {
        Self::Setting { key: key.to_string(), problem: problem.to_string() }
    }
}
