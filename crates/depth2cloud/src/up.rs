use crate::{Error, Point, Result};
use serde::Deserialize;
use std::str::FromStr;

/// The axis of a sensor's own coordinates that points up in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Up {
    /// A level depth camera: nothing is turned.
    #[default]
    MinusY,
    /// An upside-down camera, or the Kinect SDK's clouds.
    Y,
    /// A camera on its side.
    X,
    /// A camera on its other side.
    MinusX,
    /// ROS and radar. Their x becomes forward.
    Z,
    /// A camera that looks down from the ceiling.
    MinusZ,
}

impl Up {
    /// Turns a point so that y is down. It is a rotation, so left and right are never swapped.
    #[inline]
    pub fn upright(self, [x, y, z]: Point) -> Point {
        match self {
            Self::MinusY => [x, y, z],
            Self::Y => [-x, -y, z],
            Self::X => [y, -x, z],
            Self::MinusX => [-y, x, z],
            Self::Z => [-y, -z, x],
            Self::MinusZ => [x, z, -y],
        }
    }

    pub(crate) fn turn(self, cloud: &mut [Point]) {
        if self != Self::MinusY {
            cloud.iter_mut().for_each(|point| *point = self.upright(*point));
        }
    }
}

impl FromStr for Up {
    type Err = Error;

    fn from_str(axis: &str) -> Result<Self> {
        match axis.trim().trim_start_matches('+').to_ascii_lowercase().as_str() {
            "-y" => Ok(Self::MinusY),
            "y" => Ok(Self::Y),
            "x" => Ok(Self::X),
            "-x" => Ok(Self::MinusX),
            "z" => Ok(Self::Z),
            "-z" => Ok(Self::MinusZ),
            _ => Err(Error::Up(axis.into())),
        }
    }
}

impl TryFrom<String> for Up {
    type Error = Error;

    fn try_from(axis: String) -> Result<Self> {
        axis.parse()
    }
}
