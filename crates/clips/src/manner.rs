//! The same action, as somebody else might do it.

use crate::Augmentation;
use crate::augment::{noise, up_to};
use crate::track::{Vector, bone};
use joints::Joints;
use joints::skeleton::{HIPS, JOINTS, PARENTS, SHOULDERS};
use nalgebra::UnitQuaternion;
use ndarray::{Array3, s};
use rand::Rng;
use std::array;
use std::ops::Range;

/// A slow variation is drawn at this many times in a clip.
const KNOTS: usize = 4;
/// Bones that turn together, and how freely.
const PARTS: [(Range<usize>, f32); 7] = [
    (1..5, 0.3),
    (5..6, 1.0),
    (6..8, 1.0),
    (9..10, 1.0),
    (10..12, 1.0),
    (13..16, 0.4),
    (17..20, 0.4),
];
/// In body heights, how much a bone of an idle arm wanders at most, and of idle legs.
const IDLE: [f32; 2] = [0.065, 0.037];

/// Turns each part of the body by a steady and a wandering angle, and makes each limb's movement
/// larger or smaller.
pub fn vary(frames: &mut [Joints], augmentation: &Augmentation, rng: &mut impl Rng) {
    if augmentation.limbs == 0.0 && augmentation.vigour == 0.0 {
        return;
    }
    let mut bones: Vec<[Vector; JOINTS]> =
        frames.iter().map(|joints| array::from_fn(|joint| bone(joints, joint))).collect();
    for limb in SHOULDERS.into_iter().chain(HIPS) {
        let gain = up_to(augmentation.vigour, rng).exp();
        for joint in limb + 1..limb + 4 {
            let mean = bones.iter().map(|all| all[joint]).sum::<Vector>() / bones.len() as f32;
            for bone in bones.iter_mut().map(|all| &mut all[joint]) {
                let along = mean.lerp(bone, gain).try_normalize(1e-6);
                *bone = along.map_or(*bone, |along| along * bone.norm());
            }
        }
    }
    for (part, freedom) in PARTS {
        let steady = noise(freedom * augmentation.limbs, rng);
        let knots = array::from_fn(|_| steady + noise(freedom * augmentation.limbs, rng));
        for (all, angle) in bones.iter_mut().zip(between(knots, frames.len())) {
            let turn = UnitQuaternion::new(angle);
            all[part.clone()].iter_mut().for_each(|bone| *bone = turn * *bone);
        }
    }
    for (joints, bones) in frames.iter_mut().zip(bones) {
        for joint in 1..JOINTS {
            joints[joint] = (Vector::from(joints[PARENTS[joint]]) + bones[joint]).into();
        }
    }
}

/// The edges of `count` segments from 0 to 1, whose lengths drift by a factor of about e^`tempo`.
pub fn uneven_segments(count: usize, tempo: f32, rng: &mut impl Rng) -> Vec<f64> {
    let mut edges = vec![0.0];
    for drift in between(array::from_fn(|_| noise(tempo, rng)), count) {
        edges.push(edges[edges.len() - 1] + f64::from(drift.x.exp()));
    }
    edges.iter().map(|edge| edge / edges[count]).collect()
}

fn between(knots: [Vector; KNOTS], count: usize) -> impl Iterator<Item = Vector> {
    (0..count).map(move |step| {
        let at = (step as f32 + 0.5) / count as f32 * (KNOTS - 1) as f32;
        knots[at as usize].lerp(&knots[at as usize + 1], at.fract())
    })
}

/// Moves an input's joints a `share` of the way to another's. A limb that is idle in both is taken
/// whole from the other, so that how it happens to be held cannot stand for a class.
pub fn blend(input: &mut Array3<f32>, other: &Array3<f32>, share: f32) {
    let bone = |of: &Array3<f32>, joint: usize| {
        &of.slice(s![.., joint, ..3]) - &of.slice(s![.., PARENTS[joint], ..3])
    };
    let [ours, theirs] =
        [&*input, other].map(|of| array::from_fn::<_, JOINTS, _>(|joint| bone(of, joint)));
    let mut shares = [share; JOINTS];
    for (limbs, most) in [(&SHOULDERS[..1], IDLE[0]), (&SHOULDERS[1..], IDLE[0]), (&HIPS, IDLE[1])]
    {
        let joints = || limbs.iter().flat_map(|limb| limb + 1..limb + 4);
        let mut both = joints().flat_map(|joint| [&ours[joint], &theirs[joint]]);
        if both.all(|bone| bone.var_axis(ndarray::Axis(0), 0.0).sum() < most * most) {
            joints().for_each(|joint| shares[joint] = 1.0);
        }
    }
    let mut root = input.slice_mut(s![.., 0, ..3]);
    root.zip_mut_with(&other.slice(s![.., 0, ..3]), |own, other| *own += share * (other - *own));
    for joint in 1..JOINTS {
        let bone = &ours[joint] * (1.0 - shares[joint]) + &theirs[joint] * shares[joint];
        let place = bone + input.slice(s![.., PARENTS[joint], ..3]);
        input.slice_mut(s![.., joint, ..3]).assign(&place);
    }
}
