//! The actions, as poses over time. Three are another's exact time-reverse, so a model that
//! ignores the order of frames cannot pass 70%.

use crate::body::Pose;
use nalgebra::Vector3;
use std::f32::consts::{PI, TAU};

/// The pose at a time from 0 to 1, for a vigour near 1.
pub type Motion = fn(f32, f32) -> Pose;

/// Each action's name and motion.
pub const ACTIONS: [(&str, Motion); 10] = [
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

fn right_hand_at(hand: Vector3<f32>) -> Pose {
    Pose { hands: [hand, Pose::STANDING.hands[1]], ..Pose::STANDING }
}

fn raise_arm(time: f32, vigour: f32) -> Pose {
    let angle = 0.15 + 2.4 * vigour * ease(time);
    right_hand_at(Vector3::new(angle.sin(), -angle.cos(), 0.15))
}

fn sit_down(time: f32, vigour: f32) -> Pose {
    let bend = 1.3 * vigour * ease(time);
    let lean = 0.15 * ease(time) + 0.4 * there_and_back(time);
    Pose { hips: [bend; 2], knees: [1.1 * bend; 2], lean, ..Pose::STANDING }
}

fn circle(time: f32, vigour: f32) -> Pose {
    let (radius, angle) = (0.55 * vigour, TAU * time);
    right_hand_at(Vector3::new(0.25 - radius * angle.sin(), -radius * angle.cos(), 0.65))
}

fn wave(time: f32, vigour: f32) -> Pose {
    let raised = Vector3::new(0.45 + 0.3 * vigour * (2.5 * TAU * time).sin(), 0.6, 0.25);
    let lift = ease(5.0 * time.min(1.0 - time));
    right_hand_at(Pose::STANDING.hands[0].lerp(&raised, lift))
}

fn punch(time: f32, vigour: f32) -> Pose {
    let guard = Vector3::new(-0.05, -0.1, 0.35);
    let fist = guard.lerp(&Vector3::new(-0.1, 0.05, vigour), there_and_back(time));
    Pose { hands: [fist, guard], lean: 0.12 * there_and_back(time), ..Pose::STANDING }
}

fn kick(time: f32, vigour: f32) -> Pose {
    let swing = there_and_back(time);
    let (hips, knees) = ([1.2 * vigour * swing, 0.0], [3.0 * swing * (1.0 - swing), 0.0]);
    Pose { hips, knees, lean: -0.15 * swing, ..Pose::STANDING }
}

fn bow(time: f32, vigour: f32) -> Pose {
    Pose { lean: vigour * there_and_back(time), ..Pose::STANDING }
}
