//! Falls, simulated on the joints as weights that bones hold apart.

use super::{FPS, frames, grounded};
use crate::body::Body;
use crate::pose::Pose;
use crate::stance::{Stance, ease};
use joints::skeleton::{CHEST, HEAD, HIPS, JOINTS, NECK, PARENTS, PELVIS, SHOULDERS};
use nalgebra::{Point3, Rotation3, Vector3};
use rand::{Rng, RngExt};
use std::array;
use std::f32::consts::PI;
use std::ops::Range;

type Joints = [Point3<f32>; JOINTS];

const GRAVITY: f32 = 9.81;
const STEPS_A_FRAME: usize = 8;
const ITERATIONS: usize = 4;
/// The joints that keep their shape among themselves.
const CHEST_CAGE: [usize; 5] = [CHEST, NECK, HEAD, SHOULDERS[0], SHOULDERS[1]];
const HIP_CAGE: [usize; 4] = [PELVIS, CHEST, HIPS[0], HIPS[1]];
/// Metres. A neck that is lower has landed.
const LANDED: f32 = 0.35;
/// Of the spring that keeps a trunk upright, for each unit of its mass.
const STIFFNESS: f32 = 90.0;
const DAMPING: f32 = 8.0;

/// Two joints, the least and the most metres between them, and how much of an error an iteration mends.
struct Link([usize; 2], [f32; 2], f32);

/// Somebody who topples, slips or collapses after the start of a movement, and stays on the floor. It is
/// `None` if they were not up, or did not land.
pub fn fall(before: &[Pose], rng: &mut impl Rng) -> Option<Vec<Pose>> {
    let (body, last) = (Body::usual(), rng.random_range(1..before.len().max(2)));
    let lead = before.get(last.saturating_sub(frames(rng.random_range(0.1..3.0)))..=last)?;
    let mut poses: Vec<_> = lead.iter().copied().map(grounded).collect();
    let [earlier, mut joints] = [2, 1].map(|back| body.joints(&poses[poses.len() - back]));
    if joints[NECK].y < 0.85 {
        return None;
    }

    let way = Rotation3::new(rng.random_range(-PI..PI) * Vector3::y()) * Vector3::z();
    let (push, slip) = (
        rng.random_range(0.2..1.0),
        if rng.random_bool(0.35) { rng.random_range(1.0..3.5) } else { 0.0 },
    );
    let travel = (joints[PELVIS] - earlier[PELVIS]) * FPS;
    // Feet that shoot out can throw the body up, and some people end up sitting.
    let (travel, sits) = (
        travel + slip * rng.random_range(0.0..0.9) * Vector3::y(),
        rng.random_bool(if slip > 0.0 { 0.45 } else { 0.15 }),
    );
    let mut speeds =
        joints.map(|joint| travel + way * (push * joint.y - slip * (1.0 - joint.y).max(0.0)));
    let (links, grip) = (links(&joints, rng), if slip > 0.0 { 0.03 } else { 0.5 });
    // People resist, so they go down more slowly than a doll.
    let step = rng.random_range(0.65..1.05) / FPS / STEPS_A_FRAME as f32;
    let (mut landed, stays) = (None, frames(rng.random_range(0.3..2.0)));
    for frame in 0..frames(4.5) {
        for _ in 0..STEPS_A_FRAME {
            if sits && joints[PELVIS].y < 0.6 {
                let upright = (joints[PELVIS] + Vector3::new(0.0, 0.5, 0.0) - joints[NECK])
                    * STIFFNESS
                    - DAMPING * (speeds[NECK] - speeds[PELVIS]);
                CHEST_CAGE.iter().for_each(|&joint| speeds[joint] += step * upright);
                HIP_CAGE.iter().for_each(|&joint| speeds[joint] -= step * upright * 1.25);
            }
            let moved =
                advance(&joints, &speeds, &links, step, if landed.is_some() { 0.5 } else { grip });
            speeds = array::from_fn(|joint| 0.997 * (moved[joint] - joints[joint]) / step);
            joints = moved;
        }
        poses.push(Pose::of_joints(&joints, body.leg()));
        landed = landed
            .or(((sits || joints[NECK].y < LANDED) && joints[PELVIS].y < 0.6 * LANDED)
                .then_some(frame));
        if landed.is_some_and(|landed| frame > landed + stays) {
            if sits || rng.random_bool(0.15) {
                sit_up(&mut poses, rng);
            }
            return Some(poses);
        }
    }
    None
}

/// Few people lie still after a fall.
fn sit_up(poses: &mut Vec<Pose>, rng: &mut impl Rng) {
    let (from, count) = (poses[poses.len() - 1], frames(rng.random_range(0.4..1.4)));
    let mut pair = |range: Range<f32>| [range.clone(), range].map(|range| rng.random_range(range));
    let hands = pair(-1.0..0.3).map(|y| Vector3::new(0.6, y, 0.1));
    let stance = Stance {
        hands,
        hips: pair(1.5..2.3),
        spread: pair(0.0..0.6),
        knees: pair(0.1..1.3),
        lean: pair(-0.7..0.4)[0],
        twist: 0.0,
    };
    let to = Pose { place: from.place, ..stance.pose().turned(from.facing_forward().inverse()) };
    poses.extend((1..=count).map(|at| grounded(from.towards(&to, ease(at as f32 / count as f32)))));
}

fn links(joints: &Joints, rng: &mut impl Rng) -> Vec<Link> {
    let apart = |[a, b]: [usize; 2]| (joints[a] - joints[b]).norm();
    let held = |pair, firmness| Link(pair, [apart(pair); 2], firmness);
    let mut links: Vec<_> = (1..JOINTS).map(|joint| held([joint, PARENTS[joint]], 1.0)).collect();
    for cage in [&CHEST_CAGE[..], &HIP_CAGE] {
        links.extend(
            (0..cage.len()).flat_map(|a| (0..a).map(move |b| held([cage[a], cage[b]], 1.0))),
        );
    }
    links.extend(
        SHOULDERS.into_iter().flat_map(|shoulder| HIPS.map(|hip| held([shoulder, hip], 0.3))),
    );
    // Muscles hold each limb somewhat as it was: the legs from limp to stiff.
    let (legs, arms) = (rng.random_range(-8f32..-1.5).exp(), rng.random_range(-8f32..-4.0).exp());
    for side in 0..2 {
        let (hip, shoulder) = (HIPS[side], SHOULDERS[side]);
        for pair in [[hip, hip + 2], [hip + 1, NECK], [hip + 1, HIPS[1 - side]], [hip + 2, CHEST]] {
            links.push(held(pair, legs));
        }
        links.extend([held([hip + 1, hip + 3], 0.3), held([shoulder + 1, shoulder + 3], 0.3)]);
        links.push(Link([shoulder + 2, hip], [rng.random_range(0.1..0.9); 2], arms));
        // No knee or hip folds flat.
        for (pair, least) in
            [([hip, hip + 2], 0.3), ([hip + 1, NECK], 0.55), ([shoulder, shoulder + 2], 0.2)]
        {
            links.push(Link(pair, [least, 9.0], 0.5));
        }
    }
    links.push(Link(HIPS.map(|hip| hip + 2), [0.12, 0.9], 0.2));
    links
}

fn advance(
    joints: &Joints,
    speeds: &[Vector3<f32>; JOINTS],
    links: &[Link],
    step: f32,
    grip: f32,
) -> Joints {
    let mut moved: Joints = array::from_fn(|joint| {
        joints[joint] + step * (speeds[joint] - GRAVITY * step * Vector3::y())
    });
    for _ in 0..ITERATIONS {
        for &Link([a, b], [least, most], firmness) in links {
            let between = moved[b] - moved[a];
            let length = between.norm().max(1e-6);
            let mend = 0.5 * firmness * (1.0 - length.clamp(least, most) / length) * between;
            (moved[a], moved[b]) = (moved[a] + mend, moved[b] - mend);
        }
        for (joint, (now, before)) in moved.iter_mut().zip(joints).enumerate() {
            let flesh = if joint <= HEAD {
                0.1
            } else if joint % 4 == 3 {
                0.0
            } else {
                0.04
            };
            if now.y < flesh {
                *now = now.lerp(before, grip);
                now.y = flesh.min(before.y + 0.002);
            }
        }
    }
    moved
}
