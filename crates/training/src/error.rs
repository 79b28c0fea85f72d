use std::path::{Path, PathBuf};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why training or evaluation stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("unknown config key `{key}`\n  help: the keys there are {}", known.join(", "))]
    UnknownKey { key: String, known: Vec<String> },
    #[error("config key `{key}`: {problem}")]
    Setting { key: String, problem: String },
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("{} holds an earlier run\n  help: continue it with --resume, or name another folder", .0.display())]
    EarlierRun(PathBuf),
    #[error("{} is in use by another process", .0.display())]
    RunInUse(PathBuf),
    #[error("cannot resume {}: {change}", folder.display())]
    Changed { folder: PathBuf, change: String },
    #[error("split `{split}` has no clips to {purpose}")]
    EmptySplit { split: String, purpose: &'static str },
    #[error("{} is labelled `{label}`, which is not among the model's classes: {}", clip.display(), classes.join(", "))]
    UnknownLabel { clip: PathBuf, label: String, classes: Vec<String> },
    #[error("the model was trained on {0}\n  help: score another split, or give --allow-trained")]
    TrainedOn(String),
    #[error("{} is held out, but has the same content as the training clip {}", held_out.display(), trained.display())]
    Duplicate { held_out: PathBuf, trained: PathBuf },
    #[error("the loss is not finite in epoch {0}\n  help: lower training.learning_rate")]
    Diverged(usize),
    #[error("stopped, with a checkpoint in {}\n  help: add --resume to go on", .0.display())]
    Stopped(PathBuf),
    #[error(transparent)]
    Clip(#[from] clips::Error),
    #[error(transparent)]
    Data(#[from] datasets::Error),
    #[error(transparent)]
    Model(#[from] models::Error),
    #[error(transparent)]
    Torch(#[from] tch::TchError),
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn setting(key: impl ToString, problem: impl ToString) -> Self {
        Self::Setting { key: key.to_string(), problem: problem.to_string() }
    }
}
