//! The built-in actions, as stances over time.

use crate::stance::{Stance, ease};
use nalgebra::Vector3;
use std::f32::consts::TAU;

/// The stance at a time from 0 to 1, for a vigour near 1.
pub type Action = fn(f32, f32) -> Stance;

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
