//! A pose in a few numbers, for movements that are written and not captured.

use crate::pose::{Pose, SIDES};
use joints::skeleton::{HIPS, JOINTS, SHOULDERS};
use nalgebra::{Rotation3, Vector3};
use std::array;
use std::f32::consts::PI;

/// Angles are in radians. Pairs are right, then left.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// See [`Pose::reach`].
    pub hands: [Vector3<f32>; 2],
    /// How far each thigh is swung forward.
    pub hips: [f32; 2],
    /// How far each leg is swung outward.
    pub spread: [f32; 2],
    /// How far each knee is bent.
    pub knees: [f32; 2],
    /// How far the trunk leans forward.
    pub lean: f32,
    /// How far the right shoulder is turned forward.
    pub twist: f32,
}

impl Stance {
    pub const STANDING: Self = Self {
        hands: [Vector3::new(0.12, -0.97, 0.05); 2],
        hips: [0.0; 2],
        spread: [0.0; 2],
        knees: [0.0; 2],
        lean: 0.0,
        twist: 0.0,
    };

    pub fn pose(&self) -> Pose {
        let swung = |angle: f32| Vector3::new(0.0, -angle.cos(), angle.sin());
        let mut pose = Pose { place: Vector3::zeros(), bones: [-swung(-self.lean); JOINTS] };
        let twist = Rotation3::new(-self.twist * swung(-self.lean));
        for side in 0..2 {
            let (outward, shin) = (SIDES[side] * Vector3::x(), self.hips[side] - self.knees[side]);
            let spread = Rotation3::new(SIDES[side] * self.spread[side] * Vector3::z());
            let [thigh, shin, foot] =
                [self.hips[side], shin, shin + 1.25].map(|angle| spread * swung(angle));
            pose.bones[HIPS[side]..][..4].copy_from_slice(&[outward, thigh, shin, foot]);
            pose.bones[SHOULDERS[side]] = twist * outward;
        }
        (0..2).for_each(|side| pose.reach(side, self.hands[side], Vector3::new(0.5, -0.7, -0.5)));
        // The left foot stays planted, so bending that leg lowers the body.
        Pose { place: -0.5 * (pose.bones[HIPS[1] + 1] + pose.bones[HIPS[1] + 2]), ..pose }
    }

    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let one = |from: f32, to: f32| from + share * (to - from);
        let pair = |from: [f32; 2], to: [f32; 2]| array::from_fn(|side| one(from[side], to[side]));
        // A hand that rises from the hip swings out in front, and does not pass through the shoulder.
        let hand = |side: usize| {
            let [from, to] = [self.hands[side], other.hands[side]];
            from.lerp(&to, share)
                + 0.9 * share * (1.0 - share) * (to.y - from.y).abs() * Vector3::z()
        };
        Self {
            hands: array::from_fn(hand),
            hips: pair(self.hips, other.hips),
            spread: pair(self.spread, other.spread),
            knees: pair(self.knees, other.knees),
            lean: one(self.lean, other.lean),
            twist: one(self.twist, other.twist),
        }
    }
}

/// Rises smoothly from 0 to 1.
pub fn ease(time: f32) -> f32 {
    0.5 - 0.5 * (PI * time.clamp(0.0, 1.0)).cos()
}
