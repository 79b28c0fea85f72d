//! A body of capsules, from a small child's to a heavy adult's.

use crate::pose::{Pose, SIDES};
use joints::skeleton::{CHEST, HEAD, HIPS, JOINTS, NECK, PARENTS, PELVIS, SHOULDERS};
use nalgebra::{Point3, Vector3, center};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::array;
use std::sync::LazyLock;

/// An adult's bones, and the radius of the head, in shares of the height.
const TRUNK: [f32; 4] = [0.0, 0.14, 0.155, 0.125];
const ARM: [f32; 4] = [0.105, 0.17, 0.15, 0.08];
const LEG: [f32; 4] = [0.052, 0.245, 0.235, 0.09];
const SKULL: f32 = 0.052;
/// The radii of each half of the upper and the lower bone of a slim limb.
const ARM_RADII: [f32; 4] = [0.028, 0.025, 0.023, 0.018];
const LEG_RADII: [f32; 4] = [0.046, 0.037, 0.032, 0.024];

/// Every point within `radius` of a line segment.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub ends: [Point3<f32>; 2],
    pub radius: f32,
}

/// Lengths are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub height: f32,
    bones: [f32; JOINTS],
    skull: f32,
    /// 1 is a slim build.
    girth: f32,
    /// How far the belly and the chest stand out.
    bulges: [f32; 2],
    /// The thickness of what is worn on the trunk, the arms and the legs.
    clothes: [f32; 3],
    has_skirt: bool,
}

impl Body {
    /// `youth` is 0 for an adult, and 1 for a child of three.
    pub fn random(youth: f32, rng: &mut impl Rng) -> Self {
        let height = rng.random_range(1.48..1.98) * (1.0 - 0.44 * youth);
        let girth = 0.85 + 0.75 * rng.random::<f32>().powi(2) * (1.0 - 0.5 * youth) + 0.15 * youth;
        let mut vary = |bones: [f32; 4], share: f32| {
            bones.map(|bone| bone * share * rng.random_range(0.94..1.06))
        };
        let (trunk, mut arm, mut leg) = (
            vary(TRUNK, 1.0 + 0.06 * youth),
            vary(ARM, 1.0 - 0.05 * youth),
            vary(LEG, 1.0 - 0.14 * youth),
        );
        (arm[0], leg[0]) = (arm[0] * (0.7 + 0.3 * girth), leg[0] * (0.4 + 0.6 * girth));
        let skull = SKULL * rng.random_range(0.92..1.15) * (1.0 + 0.45 * youth);
        let scale = height / (trunk.iter().sum::<f32>() + leg[1] + leg[2] + 0.04 + 1.2 * skull);
        let shares = [trunk, arm, arm, leg, leg];
        Self {
            height,
            bones: array::from_fn(|joint| scale * shares.as_flattened()[joint]),
            skull: scale * skull,
            girth,
            bulges: [0.05 * (girth - 0.8), 0.025].map(|most| height * most * rng.random::<f32>()),
            clothes: [0.04, 0.028, 0.035]
                .map(|most| most * height / 1.7 * rng.random::<f32>().powi(2)),
            has_skirt: rng.random_bool(0.08),
        }
    }

    /// One adult, on whom poses are measured.
    pub fn usual() -> &'static Self {
        static USUAL: LazyLock<Body> = LazyLock::new(|| {
            let body = Body::random(0.0, &mut ChaCha8Rng::seed_from_u64(0));
            Body { height: 1.72, bones: body.bones.map(|bone| bone * 1.72 / body.height), ..body }
        });
        &USUAL
    }

    /// Mostly an adult, and sometimes a child.
    pub fn of_any_age(rng: &mut impl Rng) -> Self {
        Self::random(if rng.random_bool(0.12) { rng.random() } else { 0.0 }, rng)
    }

    pub fn leg(&self) -> f32 {
        self.bones[HIPS[0] + 1] + self.bones[HIPS[0] + 2]
    }

    pub fn joints(&self, pose: &Pose) -> [Point3<f32>; JOINTS] {
        let mut joints = [Point3::from(pose.place * self.leg()); JOINTS];
        for joint in 1..JOINTS {
            joints[joint] = joints[PARENTS[joint]] + self.bones[joint] * pose.bones[joint];
        }
        joints
    }

    pub fn capsules(&self, pose: &Pose) -> Vec<Capsule> {
        let (joints, Self { height, girth, skull, .. }) = (self.joints(pose), *self);
        let ([on_trunk, on_arms, on_legs], [belly, breast]) = (self.clothes, self.bulges);
        let mut capsules = Vec::with_capacity(40);
        let mut add = |from, to, radius| capsules.push(Capsule { ends: [from, to], radius });
        let (chest, hips) = (pose.chest(), pose.hips());
        let by_chest =
            |joint: usize, offset: [f32; 3]| joints[joint] + chest * Vector3::from(offset) * height;
        let by_hips =
            |joint: usize, offset: [f32; 3]| joints[joint] + hips * Vector3::from(offset) * height;

        let crown = 0.25 * skull * pose.bones[HEAD];
        let face = 0.2 * skull * chest.column(2);
        add(joints[HEAD] - crown + face, joints[HEAD] + crown, 0.95 * skull);
        add(joints[NECK], joints[HEAD], 0.029 * height * girth.sqrt());
        add(joints[SHOULDERS[0]], joints[SHOULDERS[1]], 0.026 * height + on_trunk);
        let (trunk, half) = (0.054 * height * girth + on_trunk, 0.036 * girth.sqrt());
        add(
            by_hips(PELVIS, [0.0, 0.06, belly / height]),
            by_hips(CHEST, [0.0, -0.03, belly / height]),
            trunk,
        );
        if self.has_skirt {
            let knees = center(&joints[HIPS[0] + 1], &joints[HIPS[1] + 1]);
            add(joints[PELVIS], center(&joints[PELVIS], &knees), 1.5 * trunk);
            add(center(&joints[PELVIS], &knees), knees, 1.6 * trunk);
        }
        for (side, x) in SIDES.into_iter().enumerate() {
            let waist = by_hips(CHEST, [0.85 * x * half, 0.0, 0.005]);
            add(by_hips(PELVIS, [1.1 * x * half, 0.01, -0.008]), waist, trunk);
            add(
                waist,
                by_chest(NECK, [1.2 * x * half, -0.04 * girth, 0.008 + breast / height]),
                trunk,
            );
            for (first, radii, clothes, end) in [
                (SHOULDERS[side], ARM_RADII, on_arms, 0.019),
                (HIPS[side], LEG_RADII, on_legs, 0.022),
            ] {
                let [start, bend, last, tip] = array::from_fn(|joint| joints[first + joint]);
                let chain = [start, center(&start, &bend), bend, center(&bend, &last), last];
                for (&[from, to], radius) in chain.array_windows().zip(radii) {
                    add(from, to, radius * height * girth.powf(0.8) + clothes);
                }
                add(last, tip, end * height);
            }
        }
        capsules
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Motion;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn a_body_stands_as_tall_as_it_says_and_its_mirror_image_is_its_twin(youth in 0f32..1.0, seed: u64, time in 0f32..1.0) {
            let body = Body::random(youth, &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed));
            let [.., (_, kick), (_, bow)] = Motion::actions();
            let capsules = body.capsules(&bow.pose(0.0, 1.0));
            let reach = |sign: f32| capsules.iter().flat_map(|c| c.ends.map(|end| sign * end.y + c.radius)).fold(f32::MIN, f32::max);
            prop_assert!(((reach(1.0) + reach(-1.0)) / body.height - 1.0).abs() < 0.03);

            let pose = kick.pose(time, 1.0);
            let (joints, mirrored) = (body.joints(&pose), body.joints(&pose.mirrored()));
            for (joint, twin) in joints.iter().zip(joints::skeleton::TWINS) {
                prop_assert!((mirrored[twin] - Point3::new(-joint.x, joint.y, joint.z)).norm() < 1e-5);
            }
        }
    }
}
