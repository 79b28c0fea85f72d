use std::path::PathBuf;

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a model could not be built, stored or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("unknown model `{name}`\n  help: the models are {}", known.join(", "))]
    UnknownPreset { name: String, known: Vec<&'static str> },
    #[error("`{key}` must be from {least} to {most}, but is {value}")]
    Setting { key: &'static str, least: usize, most: usize, value: usize },
    #[error(
        "`input.form.kind` must be body for bodymap, frames for pointmapnet, streams for sfcnet, ranks for 3dv"
    )]
    OtherForm,
    #[error("cannot start from a model of other sizes: they differ at tensor `{0}`")]
    OtherSizes(String),
    #[error("a model needs at least two classes, but has only {0:?}")]
    TooFewClasses(Vec<String>),
    #[error("the input must have shape {expected:?}, but has {found:?}")]
    Shape { expected: [usize; 3], found: Vec<usize> },
    #[error("the model's input or scores are not finite")]
    NotFinite,
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: String },
    #[error("cannot write the example: {0}")]
    Example(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Clip(#[from] clips::Error),
    #[error(transparent)]
    Encoder(#[from] pointnet2::Error),
    #[error(transparent)]
    Mixer(#[from] mixer::Error),
    #[error(transparent)]
    Graph(#[from] graph::Error),
    #[error(transparent)]
    Live(#[from] live::Error),
}

impl From<archive::Error> for Error {
    fn from(archive::Error { path, problem }: archive::Error) -> Self {
        Self::File { path, problem }
    }
}
