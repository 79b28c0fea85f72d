use std::path::{Path, PathBuf};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why training stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: String },
    #[error("{} holds an earlier run\n  help: continue it with `resume`, or name another folder", printable::name(.0))]
    EarlierRun(PathBuf),
    #[error("{} is in use by another process", printable::name(.0))]
    RunInUse(PathBuf),
    #[error("cannot resume {}: {change}", printable::name(folder))]
    Changed { folder: PathBuf, change: String },
    #[error(
        "{0}\n  help: give all clips one depth unit, or if these are right, give `allow_mixed_sizes`"
    )]
    MixedUnits(crate::MixedUnits),
    #[error("the loss is not finite in epoch {0}\n  help: lower training.learning_rate")]
    Diverged(usize),
    #[error(
        "training diverged: the loss rose to {highest:.1} and ended at {last:.2}, and a guess has {guess:.2}\n  help: lower training.learning_rate"
    )]
    RanAway { highest: f64, last: f64, guess: f64 },
    #[error("the model labels {:.0}% of its own training clips rightly, though training reached {:.0}%\n  help: inspect the data for odd clips, or raise training.batch", 100.0 * found, 100.0 * trained)]
    Disagrees { found: f64, trained: f64 },
    #[error("stopped, with a checkpoint in {}\n  help: add `resume` to go on", printable::name(.0))]
    Stopped(PathBuf),
    #[error("there is no motion to learn from")]
    NoMotion,
    #[error(transparent)]
    Clip(#[from] clips::Error),
    #[error(transparent)]
    Data(#[from] datasets::Error),
    #[error(transparent)]
    Model(#[from] models::Error),
    #[error(transparent)]
    Config(#[from] run_config::Error),
    #[error(transparent)]
    Evaluation(#[from] evaluation::Error),
    #[error(transparent)]
    Network(#[from] graph_torch::Error),
    #[error(transparent)]
    Graph(#[from] models::graph::Error),
    #[error(transparent)]
    Recording(#[from] datasets::recordings::Error),
    #[error(transparent)]
    Torch(#[from] tch::TchError),
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

impl From<models::archive::Error> for Error {
    fn from(error: models::archive::Error) -> Self {
        models::Error::from(error).into()
    }
}

impl From<joints::Error> for Error {
    fn from(error: joints::Error) -> Self {
        clips::Error::from(error).into()
    }
}
