//! A noisy depth sensor that stands anywhere around a person.

use crate::body::Capsule;
use crate::render::{depths, looking_at};
use depth2cloud::{Camera, Point};
use nalgebra::{Affine3, Matrix3, Point3, Rotation3, Vector3};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use std::f32::consts::PI;

/// Pixels a side of the picture, which spans a body's reach in every direction.
const PIXELS: usize = 84;

#[derive(Clone, Debug)]
pub struct View {
    eye: Point3<f32>,
    /// The metres that the picture spans where the person is.
    span: f32,
    /// From the world to a scene that is nearly level.
    pub to_scene: Affine3<f32>,
    noise: f32,
    strays: f32,
    /// A structured-light camera knows only so many depths.
    step: f32,
}

impl View {
    /// From knee height to overhead, of somebody of this `height` who keeps within `range` of
    /// `middle`. A share of `round` is from any side, and the rest from about the front.
    pub fn random(
        middle: Point3<f32>,
        [height, range]: [f32; 2],
        round: f64,
        rng: &mut impl Rng,
    ) -> Self {
        let bearing =
            if rng.random_bool(round) { rng.random_range(-PI..PI) } else { 0.6 * normal(rng) };
        let elevation: f32 = if rng.random_bool(0.25) {
            rng.random_range(0.3..1.5)
        } else {
            rng.random_range(-0.2..0.4)
        };
        let distance = range + height * rng.random_range(1.25..2.8);
        let (sin, cos) = elevation.sin_cos();
        let eye = middle + distance * Vector3::new(cos * bearing.sin(), sin, cos * bearing.cos());
        let span = height * rng.random_range(1.75..2.1);

        // The person is seldom in the middle of the picture, and no levelling or unit is exact.
        let level = looking_at(eye, Point3::new(middle.x, eye.y, middle.z));
        let askew =
            Rotation3::from_euler_angles(0.07 * normal(rng), 0.2 * normal(rng), 0.03 * normal(rng));
        let stretch = Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, (0.08 * normal(rng)).exp()));
        let to_scene = Affine3::from_matrix_unchecked(
            (stretch * askew).to_homogeneous() * level.to_homogeneous(),
        );
        let (noise, strays) = (rng.random_range(0.002..0.018), 0.012 * rng.random::<f32>().powi(2));
        Self {
            eye,
            span,
            to_scene,
            noise,
            strays,
            step: 0.001 + 0.04 * rng.random::<f32>().powi(2),
        }
    }

    /// What it sees of capsules around `target`, in its scene.
    pub fn points(
        &self,
        capsules: &[Capsule],
        target: Point3<f32>,
        rng: &mut impl Rng,
    ) -> Vec<Point> {
        let from_world = looking_at(self.eye, target);
        let focal = PIXELS as f32 * (target - self.eye).norm() / self.span;
        let Ok(camera) = Camera::new([PIXELS; 2], [focal; 2], [0.5 * PIXELS as f32; 2]) else {
            return Vec::new();
        };
        let to_scene = self.to_scene * from_world.inverse();
        let point = |(pixel, depth): (usize, f32)| {
            let error =
                if rng.random::<f32>() < self.strays { 0.25 } else { self.noise } * normal(rng);
            let [u, v] =
                [pixel % PIXELS, pixel / PIXELS].map(|at| at as f32 + rng.random_range(-0.3..0.3));
            (to_scene
                * Point3::from(
                    camera.ray(u, v) * (((depth + error) / self.step).round() * self.step),
                ))
            .into()
        };
        depths(camera, &from_world, capsules)
            .into_iter()
            .enumerate()
            .filter(|pixel| pixel.1.is_finite())
            .map(point)
            .collect()
    }
}

fn normal(rng: &mut impl Rng) -> f32 {
    rng.sample(StandardNormal)
}
