//! One frame of any body from any side, as a real sensor would give it.

use crate::Repertoire;
use crate::body::{Body, Capsule};
use crate::view::View;
use depth2cloud::Point;
use joints::skeleton::{JOINTS, PELVIS};
use nalgebra::{Point3, Vector3};
use rand::{Rng, RngExt};
use rand_distr::UnitSphere;
use std::f32::consts::TAU;

/// No cut leaves fewer points.
const FEWEST: usize = 40;

/// A cloud of one person, and their true joints. Both are level and in metres: x right, y down and
/// z forward from the sensor.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// What the sensor saw.
    pub points: Vec<Point>,
    /// In the order of [`NAMES`](joints::skeleton::NAMES).
    pub joints: [Point; JOINTS],
}

impl Snapshot {
    /// A child or an adult in one of these poses, from any side and from knee height to overhead,
    /// with noise, and perhaps partly hidden or on a seat.
    pub fn random(poses: &Repertoire, rng: &mut impl Rng) -> Self {
        let (body, pose) = (Body::of_any_age(rng), poses.varied(rng));
        let (joints, mut capsules) = (body.joints(&pose), body.capsules(&pose));
        let floor = joints.iter().fold(f32::MAX, |floor, joint| floor.min(joint.y)) - 0.03;
        add_props(&mut capsules, &joints, floor, rng);
        let view = View::random(joints[PELVIS], [body.height, 0.0], 0.35, rng);
        let mut points = view.points(&capsules, joints[PELVIS], rng);
        hide_parts(&mut points, rng);
        Self { points, joints: joints.map(|joint| (view.to_scene * joint).into()) }
    }
}

/// What a background leaves with a person: some floor, a seat, a stray piece, or something in a hand.
fn add_props(
    capsules: &mut Vec<Capsule>,
    joints: &[Point3<f32>; JOINTS],
    floor: f32,
    rng: &mut impl Rng,
) {
    let mut add = |from: Point3<f32>, along: Vector3<f32>, radius| {
        capsules.push(Capsule { ends: [from, from + along], radius })
    };
    let pelvis = joints[PELVIS];
    if rng.random_bool(0.15) {
        for _ in 0..6 {
            let (sin, cos) = rng.random_range(0.0..TAU).sin_cos();
            add(
                Point3::new(pelvis.x, floor - 0.04, pelvis.z),
                rng.random_range(0.1..0.45) * Vector3::new(sin, 0.0, cos),
                0.06,
            );
        }
    }
    if pelvis.y - floor < 0.65 && rng.random_bool(0.25) {
        for x in [-0.15, 0.15] {
            add(
                pelvis + Vector3::new(x, -0.15, -0.15),
                rng.random_range(0.1..0.6f32) * Vector3::y(),
                0.06,
            );
            add(
                pelvis + Vector3::new(x, -0.15, 0.05),
                (floor - pelvis.y + 0.15) * Vector3::y(),
                0.04,
            );
        }
    }
    // The edges of a seat that somebody has just left, or stands beside.
    if pelvis.y - floor >= 0.65 && rng.random_bool(0.1) {
        let seat = Point3::new(
            pelvis.x + rng.random_range(-0.15..0.15),
            floor + rng.random_range(0.35..0.55),
            pelvis.z - 0.1,
        );
        for _ in 0..rng.random_range(1..5) {
            let from = seat
                + Vector3::new(rng.random_range(-0.28..0.28), 0.0, rng.random_range(-0.3..0.0));
            let along = [-Vector3::z(), -Vector3::z(), -Vector3::y(), Vector3::y()]
                [rng.random_range(..4usize)];
            add(from, rng.random_range(0.1..0.5f32) * along, rng.random_range(0.015..0.06));
        }
    }
    if rng.random_bool(0.06) {
        let [from, along] = [0.6, 0.4].map(|most| {
            Vector3::from(rng.sample::<[f32; 3], _>(UnitSphere)) * rng.random_range(0.0..most)
        });
        add(
            Point3::new(pelvis.x, floor + 0.4, pelvis.z) + from,
            along,
            rng.random_range(0.02..0.05),
        );
    }
    if rng.random_bool(0.05) {
        let along =
            Vector3::from(rng.sample::<[f32; 3], _>(UnitSphere)) * rng.random_range(0.0..0.3);
        add(
            joints[joints::skeleton::SHOULDERS[rng.random_range(..2usize)] + 3],
            along,
            rng.random_range(0.02..0.09),
        );
    }
}

/// A table or the picture's edge hides a side, and dark cloth or a shadow leaves a hole.
fn hide_parts(points: &mut Vec<Point>, rng: &mut impl Rng) {
    // The chance of each cut, its axis and side, and the most that it takes of the extent.
    for (chance, axis, sign, most) in [
        (0.4, 1, 1.0, 0.08),
        (0.2, 1, 1.0, 0.6),
        (0.04, 1, -1.0, 0.15),
        (0.03, 0, 1.0, 0.3),
        (0.03, 0, -1.0, 0.3),
    ] {
        if rng.random_bool(chance) {
            let along = || points.iter().map(|point| sign * point[axis]);
            let (low, high) = (along().fold(f32::MAX, f32::min), along().fold(f32::MIN, f32::max));
            let edge = high - (high - low) * most * rng.random::<f32>();
            keep(points, |point| sign * point[axis] < edge);
        }
    }
    while !points.is_empty() && rng.random_bool(0.25) {
        let (middle, radius) =
            (points[rng.random_range(..points.len())], rng.random_range(0.03..0.14f32));
        keep(points, |point| (point[0] - middle[0]).hypot(point[1] - middle[1]) > radius);
    }
}

pub fn keep(points: &mut Vec<Point>, is_kept: impl Fn(&Point) -> bool) {
    if points.iter().filter(|point| is_kept(point)).count() >= FEWEST {
        points.retain(is_kept);
    }
}
