use std::fmt::Display;
use std::ops::RangeInclusive;

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a clip or a setting was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("nobody is in the clip: none of its {frames} frames has a point")]
    Empty { frames: usize },
    #[error("frame {frame} has a point that is not finite")]
    NotFinite { frame: usize },
    #[error("`{key}` must be from {low} to {high}, but is {value}")]
    Setting { key: &'static str, low: String, high: String, value: String },
}

pub(crate) fn check_setting<T: PartialOrd + Display>(
    key: &'static str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<()> {
    if allowed.contains(&value) {
        return Ok(());
    }
    let [low, high, value] = [allowed.start(), allowed.end(), &value].map(T::to_string);
    Err(Error::Setting { key, low, high, value })
}
