/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a graph could not be built, run or exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("node {node}, `{operation}` of {shapes:?}: {problem}")]
    Node { node: usize, operation: &'static str, shapes: Box<[Vec<usize>]>, problem: Box<str> },
    #[error("output {0:?} must have a plain name of its own, and be numbers of this graph")]
    Output(String),
    #[error("the network has no output {0:?}")]
    NoOutput(String),
    #[error("the network needs {needed} {what}, which is past the limit of {most}")]
    TooLarge { what: &'static str, needed: u64, most: u64 },
    #[error("tensor `{}` {problem}", name.escape_debug())]
    Weight { name: String, problem: String },
    #[error("{found} numbers are not a whole count of inputs of shape {shape:?}")]
    Input { found: usize, shape: Vec<usize> },
    #[error(
        "the network's operation `{0}` is tch code, which only the program that defines it has\n  help: build it from the graph's own operations to run it elsewhere or to export it"
    )]
    Custom(String),
    #[error(transparent)]
    Points(Box<pointops::Error>),
    #[error(transparent)]
    Backend(Box<dyn std::error::Error + Send + Sync>),
}

impl From<pointops::Error> for Error {
    fn from(error: pointops::Error) -> Self {
        Self::Points(error.into())
    }
}

pub(crate) fn at_most(what: &'static str, needed: u128, most: u128) -> Result<()> {
    let [needed, most] = [needed, most].map(|count| count.try_into().unwrap_or(u64::MAX));
    if needed > most { Err(Error::TooLarge { what, needed, most }) } else { Ok(()) }
}
