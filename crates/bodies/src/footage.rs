//! A whole motion on any body, from any side.

use crate::Motion;
use crate::body::Body;
use crate::snapshot::keep;
use crate::view::View;
use depth2cloud::Point;
use joints::skeleton::PELVIS;
use nalgebra::{Point3, Vector3};
use rand::{Rng, RngExt};

/// Of [`Motion::film`].
pub const FILM_FPS: f32 = 15.0;

impl Motion {
    /// Level clouds of a child or an adult who performs it, as a noisy sensor on any side sees them.
    /// Sometimes the legs are hidden.
    pub fn film(&self, rng: &mut impl Rng) -> Vec<Vec<Point>> {
        let (body, poses): (_, Vec<_>) = (Body::of_any_age(rng), self.poses(FILM_FPS).collect());
        let places: Vec<_> = poses.iter().map(|pose| body.joints(pose)[PELVIS]).collect();
        let middle = Point3::from(
            places.iter().map(|place| place.coords).sum::<Vector3<f32>>() / places.len() as f32,
        );
        let range = places.iter().map(|place| (place - middle).norm()).fold(0.0, f32::max);
        let view = View::random(middle, [body.height, range], 0.6, rng);
        let frame = |(pose, place)| view.points(&body.capsules(pose), place, rng);
        let mut frames: Vec<_> = poses.iter().zip(places).map(frame).collect();

        // A floor takes the feet with it, and low furniture more.
        let floor = frames.iter().flatten().map(|point| point[1]).fold(f32::MIN, f32::max);
        let most = if rng.random_bool(0.1) { 0.25 } else { 0.07 };
        let edge = floor - body.height * most * rng.random::<f32>();
        frames.iter_mut().for_each(|points| keep(points, |point| point[1] < edge));
        frames
    }
}
