//! The built-in actions, as stances over time.

use crate::pose::Pose;
use crate::skeleton::{HIPS, JOINTS, SHOULDERS, SIDES};
use nalgebra::Vector3;
use std::f32::consts::{PI, TAU};

/// The stance at a time from 0 to 1, for a vigour near 1.
pub type Action = fn(f32, f32) -> Stance;

/// Angles are in radians. Pairs are right, then left.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// See [`Pose::reach`].
    hands: [Vector3<f32>; 2],
    /// How far each thigh is swung forward.
    hips: [f32; 2],
    /// How far each knee is bent.
    knees: [f32; 2],
    /// How far the trunk leans forward.
    lean: f32,
}

impl Stance {
    const STANDING: Self = Self {
        hands: [Vector3::new(0.12, -0.97, 0.05); 2],
        hips: [0.0; 2],
        knees: [0.0; 2],
        lean: 0.0,
    };

    pub fn pose(&self) -> Pose {
        let swung = |angle: f32| Vector3::new(0.0, -angle.cos(), angle.sin());
        let mut pose = Pose { place: Vector3::zeros(), bones: [-swung(-self.lean); JOINTS] };
        for side in 0..2 {
            let (outward, shin) = (SIDES[side] * Vector3::x(), self.hips[side] - self.knees[side]);
            let leg = [outward, swung(self.hips[side]), swung(shin), swung(shin + 1.25)];
            pose.bones[HIPS[side]..][..4].copy_from_slice(&leg);
            pose.bones[SHOULDERS[side]] = outward;
        }
        (0..2).for_each(|side| pose.reach(side, self.hands[side], Vector3::new(0.5, -0.7, -0.5)));
        // The left foot stays planted, so bending that leg lowers the body.
        Pose { place: -0.5 * (pose.bones[HIPS[1] + 1] + pose.bones[HIPS[1] + 2]), ..pose }
    }
}

/// Each action's name and motion.
pub const ACTIONS: [(&str, Action); 10] = [
    ("raise arm", raise_arm),
    ("lower arm", |time, vigour| raise_arm(1.0 - time, vigour)),
    ("sit down", sit_down),
    ("stand up", |time, vigour| sit_down(1.0 - time, vigour)),
    ("circle clockwise", circle),
    ("circle counter-clockwise", |time, vigour| circle(1.0 - time, vigour)),
    ("wave", wave),
    ("punch", punch),
    ("kick", kick),
    ("bow", bow),
];

/// Rises smoothly from 0 to 1.
fn ease(time: f32) -> f32 {
    0.5 - 0.5 * (PI * time.clamp(0.0, 1.0)).cos()
}

/// Rises from 0 to 1 and falls back.
fn there_and_back(time: f32) -> f32 {
    ease(2.0 * time.min(1.0 - time))
}

fn right_hand_at(hand: Vector3<f32>) -> Stance {
    Stance { hands: [hand, Stance::STANDING.hands[1]], ..Stance::STANDING }
}

fn raise_arm(time: f32, vigour: f32) -> Stance {
    let angle = 0.15 + 2.4 * vigour * ease(time);
    right_hand_at(Vector3::new(angle.sin(), -angle.cos(), 0.15))
}

fn sit_down(time: f32, vigour: f32) -> Stance {
    let bend = 1.3 * vigour * ease(time);
    let lean = 0.15 * ease(time) + 0.4 * there_and_back(time);
    Stance { hips: [bend; 2], knees: [1.1 * bend; 2], lean, ..Stance::STANDING }
}

fn circle(time: f32, vigour: f32) -> Stance {
    let (radius, angle) = (0.55 * vigour, TAU * time);
    right_hand_at(Vector3::new(0.25 - radius * angle.sin(), -radius * angle.cos(), 0.65))
}

fn wave(time: f32, vigour: f32) -> Stance {
    let raised = Vector3::new(0.45 + 0.3 * vigour * (2.5 * TAU * time).sin(), 0.6, 0.25);
    let lift = ease(5.0 * time.min(1.0 - time));
    right_hand_at(Stance::STANDING.hands[0].lerp(&raised, lift))
}

fn punch(time: f32, vigour: f32) -> Stance {
    let guard = Vector3::new(-0.05, -0.1, 0.35);
    let fist = guard.lerp(&Vector3::new(-0.1, 0.05, vigour), there_and_back(time));
    Stance { hands: [fist, guard], lean: 0.12 * there_and_back(time), ..Stance::STANDING }
}

fn kick(time: f32, vigour: f32) -> Stance {
    let swing = there_and_back(time);
    let (hips, knees) = ([1.2 * vigour * swing, 0.0], [3.0 * swing * (1.0 - swing), 0.0]);
    Stance { hips, knees, lean: -0.15 * swing, ..Stance::STANDING }
}

fn bow(time: f32, vigour: f32) -> Stance {
    Stance { lean: vigour * there_and_back(time), ..Stance::STANDING }
}
