//! From a sensor's own axes to x right, y down and z forward.

use crate::{Direction, Error, Point, Result, Up};
use nalgebra::{Matrix3, Vector3};

#[derive(Clone, Copy, Debug)]
pub enum Pose {
    /// Axes that only change places, which is exact.
    Axis(Up),
    Turned(Matrix3<f32>),
}

impl Pose {
    pub fn new(up: Up, forward: Option<Direction>, mirror: bool) -> Result<Self> {
        if !matches!(up, Up::Along(_)) && forward.is_none() && !mirror {
            return Ok(Self::Axis(up));
        }
        let mut turn = up.rotation();
        if let Some(Direction(forward)) = forward {
            let ahead = (turn * forward).xz().try_normalize(0.05);
            let ahead = ahead.ok_or(Error::Room("`forward`: it points up or down"))?;
            let (sin, cos) = (ahead.x, ahead.y);
            turn = Matrix3::new(cos, 0.0, -sin, 0.0, 1.0, 0.0, sin, 0.0, cos) * turn;
        }
        if mirror {
            turn.row_mut(0).neg_mut();
        }
        Ok(Self::Turned(turn))
    }

    #[inline]
    pub fn of(&self, point: Point) -> Point {
        match self {
            Self::Axis(up) => up.upright(point),
            Self::Turned(turn) => (turn * Vector3::from(point)).into(),
        }
    }

    pub fn turn(&self, cloud: &mut [Point]) {
        if !matches!(self, Self::Axis(Up::MinusY)) {
            cloud.iter_mut().for_each(|point| *point = self.of(*point));
        }
    }
}
