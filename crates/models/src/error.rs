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
    #[error("the config needs {needed} {what}, which is past the limit of {most}")]
    TooLarge { what: &'static str, needed: u64, most: u64 },
    #[error("`input.form.kind` must be frames for pointmapnet, streams for sfcnet, ranks for 3dv")]
    OtherForm,
    #[error("cannot start from a model of other sizes: they differ at tensor `{0}`")]
    OtherSizes(String),
    #[error("a model needs at least two classes, but has only {0:?}")]
    TooFewClasses(Vec<String>),
    #[error("the input must have shape {expected}, but has {found:?}")]
    Shape { expected: String, found: Vec<i64> },
    #[error("the model's input or scores are not finite")]
    NotFinite,
    #[error("a frame's time must be finite and later than the last, but is {0}")]
    Time(f64),
    #[error("{}: {problem}", printable::name(path))]
    File { path: PathBuf, problem: String },
    #[error("cannot use device `{name}`: {cause}")]
    Device { name: String, cause: String },
    #[error(transparent)]
    Clip(#[from] clips::Error),
    #[error(transparent)]
    Encoder(#[from] pointnet2::Error),
    #[error(transparent)]
    Mixer(#[from] mixer::Error),
    #[error(transparent)]
    Torch(#[from] tch::TchError),
}
