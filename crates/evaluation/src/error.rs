use std::path::{Path, PathBuf};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a model could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: String },
    #[error("split `{split}` has no clips to {purpose}")]
    EmptySplit { split: String, purpose: &'static str },
    #[error(
        "{clip} is labelled `{}`, which is not among the model's classes: {}",
        printable::name(label),
        printable::names(classes)
    )]
    UnknownLabel { clip: String, label: String, classes: Vec<String> },
    #[error(
        "the model was trained on {0}\n  help: score another split, or allow it with `Overlap::Allow`"
    )]
    TrainedOn(String),
    #[error("{held_out} is held out, but has the same content as the training clip {trained}")]
    Duplicate { held_out: String, trained: String },
    #[error("held-out clips share frames with training clips:\n  {}\n  help: give stretches that overlap the same split and subject", .0.join("\n  "))]
    SharedFrames(Vec<String>),
    #[error(transparent)]
    Clip(#[from] clips::Error),
    #[error(transparent)]
    Data(#[from] datasets::Error),
    #[error(transparent)]
    Model(#[from] models::Error),
    #[error(transparent)]
    Recording(#[from] datasets::recordings::Error),
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}
