//! The poses that a body encoder learns from.

use crate::Motion;
use crate::pose::Pose;
use joints::skeleton::{CHEST, HEAD, HIPS, NECK, SHOULDERS};
use nalgebra::{Rotation3, Vector3};
use rand::{Rng, RngExt};
use rand_distr::{StandardNormal, UnitSphere};
use std::f32::consts::{FRAC_PI_2, PI};

/// Poses that are taken from a second of motion.
const RATE: f32 = 8.0;

/// Poses to draw from. Most motion capture is standing and walking, so other poses count for more.
#[derive(Clone, Debug)]
pub struct Repertoire {
    poses: Vec<Pose>,
    /// The sum of the weights up to and including each.
    sums: Vec<f64>,
}

impl Repertoire {
    /// `None` if there is no motion.
    pub fn of<'a>(motions: impl IntoIterator<Item = &'a Motion>) -> Option<Self> {
        let poses: Vec<_> = motions.into_iter().flat_map(|motion| motion.poses(RATE)).collect();
        let add = |sum: &mut f64, pose| {
            *sum += f64::from(weight(pose));
            Some(*sum)
        };
        let sums = poses.iter().scan(0.0, add).collect();
        (!poses.is_empty()).then_some(Self { poses, sums })
    }

    /// One that faces along z, perhaps with other arms, or laid down.
    pub(crate) fn varied(&self, rng: &mut impl Rng) -> Pose {
        let mut pose = self.any(rng);
        let both = self.any(rng);
        let arms = rng.random::<f32>();
        for side in 0..2 {
            match if arms < 0.15 { 0.0 } else { rng.random::<f32>() + 0.1 } {
                ..0.1 => pose.graft_arm(side, &both),
                ..0.2 => pose.graft_arm(side, &self.any(rng)),
                ..0.35 => gesture(&mut pose, side, rng),
                _ => {}
            }
        }
        if arms > 0.9 {
            hands_together(&mut pose, rng);
        }
        vary_posture(&mut pose, rng);
        // Hardly any take has somebody who falls, or lies on the floor.
        if rng.random_bool(0.07) {
            let tilt = if rng.random() { FRAC_PI_2 } else { rng.random_range(0.0..FRAC_PI_2) };
            let about = Rotation3::from_axis_angle(&Vector3::y_axis(), rng.random_range(-PI..PI));
            pose = pose.turned(Rotation3::new(tilt * (about * Vector3::x())));
        }
        pose
    }

    fn any(&self, rng: &mut impl Rng) -> Pose {
        let share = rng.random::<f64>() * self.sums[self.sums.len() - 1];
        let pose =
            self.poses[self.sums.partition_point(|&sum| sum < share).min(self.poses.len() - 1)];
        let pose = if rng.random() { pose.mirrored() } else { pose };
        Pose { place: Vector3::zeros(), ..pose.turned(pose.facing_forward()) }
    }
}

fn weight(pose: &Pose) -> f32 {
    let raised = |limbs: [usize; 2]| {
        limbs.map(|limb| 1.0 + pose.bones[limb + 1].y).into_iter().fold(0.0, f32::max)
    };
    2.0 + 2.0 * raised(SHOULDERS) + 2.0 * raised(HIPS) + 3.0 * (1.0 - pose.bones[NECK].y)
}

/// A capture's skeleton has a slouch of its own, which must not become the sign of a front or a back.
pub fn vary_posture(pose: &mut Pose, rng: &mut impl Rng) {
    let mut pitch = |deviation: f32| {
        Rotation3::from_axis_angle(
            &Vector3::x_axis(),
            deviation * rng.sample::<f32, _>(StandardNormal),
        )
    };
    for (joint, deviation) in [(CHEST, 0.1), (NECK, 0.12), (HEAD, 0.18)] {
        pose.bones[joint] = pitch(deviation) * pose.bones[joint];
    }
    for (limbs, deviation) in [(SHOULDERS, 0.14), (HIPS, 0.07)] {
        for (bone, turn) in (1..4).map(|bone| (bone, pitch(deviation))) {
            limbs.iter().for_each(|limb| pose.bones[limb + bone] = turn * pose.bones[limb + bone]);
        }
    }
}

/// Anywhere that a hand can be before or beside the body.
fn gesture(pose: &mut Pose, side: usize, rng: &mut impl Rng) {
    let [x, y, z]: [f32; 3] = rng.sample(UnitSphere);
    let target = Vector3::new(x + 0.1, y, z.abs() - 0.1) * rng.random_range(0.4..1.05);
    let pole = Vector3::new(rng.random_range(0.0..1.0), -0.7, rng.random_range(-0.6..0.1));
    pose.reach(
        side,
        Vector3::new(target.x, target.y, if target.x < 0.0 { target.z.max(0.3) } else { target.z }),
        pole,
    );
    let hand = &mut pose.bones[SHOULDERS[side] + 3];
    *hand = (*hand + 0.5 * Vector3::from(rng.sample::<[f32; 3], _>(UnitSphere))).normalize();
}

/// Both hands alike before the trunk, where they are hardest to see: apart, meeting or crossed.
fn hands_together(pose: &mut Pose, rng: &mut impl Rng) {
    let target =
        Vector3::from([-0.65..0.25, -0.6..0.3, 0.22..0.75].map(|range| rng.random_range(range)));
    let pole = Vector3::new(rng.random_range(0.0..1.0), -0.7, rng.random_range(-0.3..0.4));
    for side in 0..2 {
        pose.reach(
            side,
            target + 0.06 * Vector3::from(rng.sample::<[f32; 3], _>(UnitSphere)),
            pole,
        );
    }
}
