//! Whether a clip shows what the body encoder has learnt.

use crate::PreparedClip;
use crate::packed::PackedFrame;
use crate::track::{Vector, bone};
use joints::Joints;
use joints::skeleton::{JOINTS, NECK, PELVIS};

/// The heights of somebody who is upright, from a child behind a table to a reaching adult.
const METRES: std::ops::Range<f32> = 0.7..3.0;
/// Fewer points a frame are a radar's returns.
const DENSE: usize = 96;
/// Metres from its bone that a body's surface can be, and the share of points that may be farther.
const FLESH: f32 = 0.25;
const STRAYS: f32 = 0.2;
/// The frames that are looked at.
const LOOKS: usize = 8;

impl PreparedClip {
    /// Whether its [joints](Self::joints) are at some time those of one upright person, and account for
    /// the points. They are not for a hand, an animal, a crowd or a radar's returns.
    pub fn shows_a_body(&self) -> bool {
        let mut looks =
            self.frames.iter().zip(&self.joints).step_by(self.frames.len().div_ceil(LOOKS));
        looks.any(|(frame, joints)| fits(frame, joints))
    }
}

fn fits(frame: &PackedFrame, joints: &Joints) -> bool {
    let [width, height, depth] =
        (Vector::from(frame.unpack(u32::MAX)) - Vector::from(frame.low)).into();
    let trunk = Vector::from(joints[PELVIS]) - Vector::from(joints[NECK]);
    let is_stray = |index: &usize| {
        (1..JOINTS).all(|joint| {
            let (bone, back) = (
                bone(joints, joint),
                Vector::from(joints[joint]) - Vector::from(frame.point(*index)),
            );
            (back - bone * (back.dot(&bone) / bone.norm_squared()).clamp(0.0, 1.0)).norm() > FLESH
        })
    };
    frame.len() >= DENSE
        && METRES.contains(&height)
        && height > 0.8 * f32::max(width, 0.5 * depth)
        && trunk.y > 0.7 * trunk.norm()
        && ((0..frame.len()).filter(is_stray).count() as f32) < STRAYS * frame.len() as f32
}
