/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why data could not be listed, split or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Recording(#[from] recordings::Error),
    #[error("{0}")]
    Unreadable(crate::Unreadable),
    #[error("unknown split `{name}`\n  help: this data set has {}", known.join(", "))]
    UnknownSplit { name: String, known: Vec<&'static str> },
    #[error(
        "there is no fold {number} of {folds}: these training clips give from 2 to {most} folds{}",
        if *held_out { "\n  help: folds leave the test clips alone; split `none` with K folds leaves each of K people out in turn" } else { "" }
    )]
    Fold { number: usize, folds: usize, most: usize, held_out: bool },
    #[error("synthetic data needs 2 to 1000 subjects and 1 to 1000 takes")]
    SyntheticSize,
    #[error(
        "the motion {0:?} has no name of its own\n  help: rename it, with letters or digits that no other has"
    )]
    MotionName(String),
    #[error(transparent)]
    Camera(#[from] depth2cloud::Error),
    #[error(transparent)]
    Recipe(#[from] clips::Error),
}
