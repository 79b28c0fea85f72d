/// Why a frame was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("a frame's time must be finite and later than the last, but is {0}")]
    Time(f64),
    #[error(transparent)]
    Clip(#[from] clips::Error),
}
