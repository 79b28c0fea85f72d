//! Finds our joints in any skeleton. Only its ends go by their names, since skeletons disagree on
//! what a "shoulder" or a "hip" is.

use crate::Error;
use crate::bvh::Joint;
use joints::skeleton::{CHEST, HEAD, HIPS, JOINTS, NECK, PELVIS, SHOULDERS};
use nalgebra::{Point3, center};
use std::iter::successors;

pub struct Rig {
    /// Each of our joints lies midway between two of the skeleton's.
    between: [[usize; 2]; JOINTS],
    /// From hip to ankle, in the skeleton's unit.
    pub leg: f32,
}

impl Rig {
    pub fn of(joints: &[Joint], rest: &[Point3<f32>]) -> Result<Self, Error> {
        let line = |joint: usize| successors(Some(joint), |&joint| joints[joint].parent);
        let distance = |a: usize, b: usize| (rest[a] - rest[b]).norm();
        let tip = |joint: usize| {
            let below =
                (joint..joints.len()).filter(|&other| line(other).any(|above| above == joint));
            below
                .max_by(|&a, &b| distance(a, joint).total_cmp(&distance(b, joint)))
                .unwrap_or(joint)
        };
        let named = |parts: &[&str], side| {
            joints.iter().position(|joint| is_named(&joint.name, parts, side))
        };
        let limb = |parts: &[&str], side, what| {
            let end = named(parts, Some(side)).ok_or(Error::Lacks(what))?;
            let mut bends: Vec<_> =
                line(end).filter(|&joint| !twists(&joints[joint].name)).collect();
            bends.dedup_by(|a, b| distance(*a, *b) < 1e-6);
            let [_, middle, start, ..] = bends[..] else { return Err(Error::Lacks(what)) };
            Ok([start, middle, end, tip(end)].map(|joint| [joint; 2]))
        };

        let mut between = [[0; 2]; JOINTS];
        for side in 0..2 {
            between[SHOULDERS[side]..][..4].copy_from_slice(&limb(
                &["hand", "wrist"],
                side,
                ["right arm", "left arm"][side],
            )?);
            between[HIPS[side]..][..4].copy_from_slice(&limb(
                &["foot", "ankle"],
                side,
                ["right leg", "left leg"][side],
            )?);
        }
        let head = named(&["head"], None).ok_or(Error::Lacks("head"))?;
        between[HEAD] = [head, tip(head)];
        (between[PELVIS], between[NECK]) =
            (HIPS.map(|hip| between[hip][0]), SHOULDERS.map(|shoulder| between[shoulder][0]));
        let middle = center(&rest[between[PELVIS][0]], &rest[between[NECK][1]]);
        let spine = line(head)
            .min_by(|&a, &b| (rest[a] - middle).norm().total_cmp(&(rest[b] - middle).norm()));
        between[CHEST] = [spine.unwrap_or(head); 2];

        let [hip, knee, ankle] = [0, 1, 2].map(|joint| between[HIPS[0] + joint][0]);
        Ok(Self { between, leg: distance(hip, knee) + distance(knee, ankle) })
    }

    pub fn joints(&self, skeleton: &[Point3<f32>]) -> [Point3<f32>; JOINTS] {
        self.between.map(|[a, b]| center(&skeleton[a], &skeleton[b]))
    }
}

fn twists(name: &str) -> bool {
    ["twist", "roll"].iter().any(|word| name.to_ascii_lowercase().contains(word))
}

/// As in `LeftHand`, `mixamorig:LeftHand`, `lhand`, `Bip01 L Hand` or `hand.L`.
fn is_named(name: &str, parts: &[&str], side: Option<usize>) -> bool {
    let name = name.to_ascii_lowercase();
    let Some((before, after)) = parts.iter().find_map(|part| name.split_once(part)) else {
        return false;
    };
    let is_word = |text: &&str| !text.is_empty();
    let no_letter = |letter: char| !letter.is_ascii_alphabetic();
    let beside = [before.rsplit(no_letter).find(is_word), after.split(no_letter).find(is_word)];
    let is_of = |word: &str| {
        beside.into_iter().flatten().any(|own| own.ends_with(word) || own == &word[..1])
    };
    // A target for inverse kinematics is no part of the body.
    !name.split(no_letter).any(|word| word == "ik")
        && side.is_none_or(|side| is_of(["right", "left"][side]))
}
