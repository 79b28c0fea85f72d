use crate::Point;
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
    #[error("a frame has a point that is not finite, or over 10,000 km away: {0:?}")]
    NotFinite(Point),
    #[error(
        "what is in view measures {metres:.3} m where about {usual:.1} m is expected, so it is in another unit\n  help: give `depth_unit`, such as 0.001 for millimetres or 1 for metres"
    )]
    OtherUnit { metres: f32, usual: f32 },
    #[error("the clip was prepared as {found}, but this model needs {expected}")]
    OtherStorage { found: String, expected: String },
    #[error("the channel {name:?} {problem}")]
    Channel { name: String, problem: &'static str },
    #[error("each point needs a value for each of the model's channels {0:?}, and no others")]
    Values(Vec<String>),
    #[error("each frame needs a time, in order")]
    Times,
    #[error(
        "the model was trained on clouds that had to be turned upright, and nothing says where up is in this one\n  help: give `up`: z for most radars and ROS, or -y if it is upright already"
    )]
    NoUp,
    #[error(
        "this model needs a body's shape, but no frame has more than {0} points\n  help: for a radar, train pointmap-lite on its own clips"
    )]
    NoBody(usize),
    #[error("the inputs must be of one shape, with 20 joints in each frame")]
    NoJoints,
    #[error("not a prepared clip, or a damaged one")]
    Damaged,
    #[error("its format version {0} needs a newer pointact")]
    Newer(u32),
    #[error("`{key}` must be from {low} to {high}, but is {value}")]
    Setting { key: &'static str, low: String, high: String, value: String },
    #[error(transparent)]
    Points(Box<pointops::Error>),
    #[error(transparent)]
    Joints(Box<joints::Error>),
    #[error(transparent)]
    Voxels(#[from] voxel::Error),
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

impl From<pointops::Error> for Error {
    fn from(error: pointops::Error) -> Self {
        Self::Points(error.into())
    }
}

impl From<joints::Error> for Error {
    fn from(error: joints::Error) -> Self {
        Self::Joints(error.into())
    }
}
