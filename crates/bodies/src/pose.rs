//! A pose that fits any body. Its frame: x to the left, y up, z the way that it faces at rest.

use joints::skeleton::{CHEST, HIPS, JOINTS, NECK, PARENTS, SHOULDERS, TWINS};
use nalgebra::{Matrix3, Point3, Rotation3, Vector3};
use std::array;

/// The sign of x on the right side, and on the left.
pub const SIDES: [f32; 2] = [-1.0, 1.0];

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The pelvis, in lengths of a leg.
    pub place: Vector3<f32>,
    /// Each joint's direction from its parent.
    pub bones: [Vector3<f32>; JOINTS],
}

impl Pose {
    pub fn of_joints(joints: &[Point3<f32>; JOINTS], leg: f32) -> Self {
        let mut bones = [Vector3::y(); JOINTS];
        for joint in 1..JOINTS {
            // A bone of no length, such as a missing hand, goes on as the one before it.
            let bone = (joints[joint] - joints[PARENTS[joint]]).try_normalize(1e-4 * leg);
            bones[joint] = bone.unwrap_or(bones[PARENTS[joint]]);
        }
        Self { place: joints[0].coords / leg, bones }
    }

    /// The shoulders' left, up and forward, as columns.
    pub fn chest(&self) -> Matrix3<f32> {
        axes(self.bones[SHOULDERS[1]], self.bones[NECK])
    }

    /// The same of the hips.
    pub fn hips(&self) -> Matrix3<f32> {
        axes(self.bones[HIPS[1]], self.bones[CHEST])
    }

    pub fn turned(&self, turn: Rotation3<f32>) -> Self {
        Self { place: turn * self.place, bones: self.bones.map(|bone| turn * bone) }
    }

    /// The turn about the vertical that makes it face along z.
    pub fn facing_forward(&self) -> Rotation3<f32> {
        let left = self.bones[HIPS[1]] + self.bones[SHOULDERS[1]];
        Rotation3::from_axis_angle(&Vector3::y_axis(), left.z.atan2(left.x))
    }

    pub fn mirrored(&self) -> Self {
        let flip = |v: Vector3<f32>| Vector3::new(-v.x, v.y, v.z);
        Self { place: flip(self.place), bones: TWINS.map(|twin| flip(self.bones[twin])) }
    }

    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let bone = |at: usize| self.bones[at].lerp(&other.bones[at], share).try_normalize(1e-3);
        Self {
            place: self.place.lerp(&other.place, share),
            bones: array::from_fn(|at| bone(at).unwrap_or(other.bones[at])),
        }
    }

    /// Takes another pose's arm, as that holds it against its own chest.
    pub fn graft_arm(&mut self, side: usize, other: &Self) {
        let turn = self.chest() * other.chest().transpose();
        (1..4)
            .map(|bone| SHOULDERS[side] + bone)
            .for_each(|at| self.bones[at] = turn * other.bones[at]);
    }

    /// Puts a wrist at `target`, in arm lengths from its shoulder with x away from the body. The
    /// elbow is bent towards `pole`.
    pub fn reach(&mut self, side: usize, target: Vector3<f32>, pole: Vector3<f32>) {
        let reach = target.cap_magnitude(1.0);
        let along = reach.try_normalize(1e-3).unwrap_or(Vector3::z());
        let across = (pole - along * pole.dot(&along)).try_normalize(1e-3).unwrap_or(Vector3::x());
        let bulge = (1.0 - reach.norm_squared()).max(0.0).sqrt() * across;
        let chest = self.chest();
        for (bone, v) in (1..).zip([reach + bulge, reach - bulge, reach - bulge]) {
            self.bones[SHOULDERS[side] + bone] = chest * Vector3::new(SIDES[side] * v.x, v.y, v.z);
        }
    }
}

fn axes(left: Vector3<f32>, up: Vector3<f32>) -> Matrix3<f32> {
    let forward = left.cross(&up).try_normalize(1e-4).unwrap_or(Vector3::z());
    Matrix3::from_columns(&[up.cross(&forward), up, forward])
}
