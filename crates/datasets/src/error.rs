use std::io;
use std::path::{Path, PathBuf};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why data could not be listed, split or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: Box<Problem> },
    #[error("{0}")]
    Unreadable(crate::Unreadable),
    #[error("unknown split `{name}`\n  help: this data set has {}", known.join(", "))]
    UnknownSplit { name: String, known: Vec<&'static str> },
    #[error(
        "there is no fold {number} of {folds}: these training clips give from 2 to {most} folds{}",
        if *held_out { "\n  help: folds leave the test clips alone; `--split none --folds K` leaves each of K people out in turn" } else { "" }
    )]
    Fold { number: usize, folds: usize, most: usize, held_out: bool },
    #[error(transparent)]
    Camera(#[from] depth2cloud::Error),
    #[error(transparent)]
    Recipe(#[from] clips::Error),
    #[error("the frame rate must be from 0.1 to 10,000 a second, but is {0}")]
    Fps(f32),
    #[error("synthetic data needs 2 to 1000 subjects and 1 to 1000 takes")]
    SyntheticSize,
}

/// What is wrong with a file or folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Problem {
    #[error("the file is cut short")]
    Truncated,
    #[error("{0}")]
    Io(io::Error),
    #[error("{0}")]
    Invalid(String),
    #[error("{what}\n  help: {help}")]
    Fixable { what: String, help: String },
    #[error(
        "the room does not match its background: the camera or furniture has moved\n  help: record the empty room again, for --background"
    )]
    StaleBackground,
    #[error(transparent)]
    Camera(#[from] depth2cloud::Error),
    #[error(transparent)]
    Clip(#[from] clips::Error),
}

impl Problem {
    pub(crate) fn invalid(what: impl ToString) -> Self {
        Self::Invalid(what.to_string())
    }

    pub(crate) fn fixable(what: impl ToString, help: impl ToString) -> Self {
        Self::Fixable { what: what.to_string(), help: help.to_string() }
    }

    pub(crate) fn at(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), problem: Box::new(self) }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// Names the file that a problem is with.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Problem>> At<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|problem| problem.into().at(path))
    }
}
