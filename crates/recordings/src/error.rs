use std::io;
use std::path::{Path, PathBuf};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a recording could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: Box<Problem> },
    #[error(transparent)]
    Camera(#[from] depth2cloud::Error),
    #[error(transparent)]
    Recipe(#[from] clips::Error),
    #[error("the frame rate must be from 0.1 to 10,000 a second, but is {0}")]
    Fps(f32),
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
        "the room does not match its background: the camera or furniture has moved\n  help: record the empty room again, for `background`"
    )]
    StaleBackground,
    #[error(transparent)]
    Camera(#[from] depth2cloud::Error),
    #[error(transparent)]
    Clip(#[from] clips::Error),
}

impl Problem {
    /// With nothing to suggest.
    pub fn invalid(what: impl ToString) -> Self {
        Self::Invalid(what.to_string())
    }

    /// With what to do about it.
    pub fn fixable(what: impl ToString, help: impl ToString) -> Self {
        Self::Fixable { what: what.to_string(), help: help.to_string() }
    }

    pub(crate) fn no_camera() -> Self {
        let help = format!("give `camera`, or put a {} in the data folder", crate::layout::CAMERA);
        Self::fixable("its camera is not known", help)
    }

    #[cfg(not(feature = "sensors"))]
    pub(crate) fn needs_sensors() -> Self {
        Self::fixable("this build reads no bags, EXR or YAML", "build with the feature `sensors`")
    }

    /// Names the file that it is with.
    pub fn at(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), problem: Box::new(self) }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// Names the file that a problem is with.
pub trait At<T> {
    /// See [`Problem::at`].
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Problem>> At<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|problem| problem.into().at(path))
    }
}
