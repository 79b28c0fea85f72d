use crate::{Direction, Error, Point, Result};
use nalgebra::{Matrix3, Rotation3, Vector3};
use serde::Deserialize;
use std::str::FromStr;

/// What points up in the world, in a sensor's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Direction")]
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
    /// A sensor that is tilted from the nearest of those.
    Along(Direction),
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
            Self::Along(_) => (self.rotation() * Vector3::new(x, y, z)).into(),
        }
    }

    pub(crate) fn rotation(self) -> Matrix3<f32> {
        let Self::Along(Direction(up)) = self else {
            let column = |axis| Vector3::from(self.upright(Vector3::ith(axis, 1.0).into()));
            return Matrix3::from_columns(&[0, 1, 2].map(column));
        };
        let nearest = Self::nearest(up).rotation();
        levelling(nearest * up) * nearest
    }

    fn nearest(up: Vector3<f32>) -> Self {
        let axis = up.iamax();
        [[Self::X, Self::MinusX], [Self::Y, Self::MinusY], [Self::Z, Self::MinusZ]][axis]
            [usize::from(up[axis] < 0.0)]
    }
}

/// The least turn that makes `up` point along -y.
pub(crate) fn levelling(up: Vector3<f32>) -> Matrix3<f32> {
    let upside_down = || Rotation3::from_euler_angles(0.0, 0.0, std::f32::consts::PI);
    Rotation3::rotation_between(&up, &-Vector3::y()).unwrap_or_else(upside_down).into()
}

impl From<Direction> for Up {
    fn from(up: Direction) -> Self {
        let is_axis = up.0.iter().filter(|&&part| part != 0.0).count() == 1;
        if is_axis { Self::nearest(up.0) } else { Self::Along(up) }
    }
}

impl FromStr for Up {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<Direction>().map(Self::from)
    }
}
