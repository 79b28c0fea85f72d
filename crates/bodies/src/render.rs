//! Ray-casts capsules into a depth frame, with a structured-light sensor's noise.

use crate::body::Capsule;
use depth2cloud::Camera;
use nalgebra::{Isometry3, Point3, Vector3};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

/// Metres a depth value.
pub const UNIT: f32 = 0.001;
/// The standard deviation of a reading at 1 m. It grows with the square of the depth.
const NOISE: f32 = 0.0015;
/// The share of pixels that give no reading.
const DROPOUT: f32 = 0.02;

/// Rows of the depths in metres of capsules that are wholly in front of the camera, or infinity.
pub fn depths(camera: Camera, from_world: &Isometry3<f32>, capsules: &[Capsule]) -> Vec<f32> {
    let [width, height] = camera.size();
    let mut nearest = vec![f32::INFINITY; width * height];
    for &Capsule { ends, radius } in capsules {
        let capsule = &Capsule { ends: ends.map(|end| from_world * end), radius };
        let [columns, rows] = footprint(camera, capsule);
        for (v, u) in rows.flat_map(|v| columns.clone().map(move |u| (v, u))) {
            if let Some(depth) = hit(camera.ray(u as f32, v as f32), capsule) {
                nearest[v * width + u] = nearest[v * width + u].min(depth);
            }
        }
    }
    nearest
}

/// What a sensor reports of those.
pub fn readings(depths: Vec<f32>, rng: &mut impl Rng) -> Vec<u16> {
    let reading = |depth: f32| {
        if depth.is_infinite() || rng.random::<f32>() < DROPOUT {
            return 0;
        }
        let error = NOISE * depth * depth * rng.sample::<f32, _>(StandardNormal);
        ((depth + error) / UNIT).round() as u16
    };
    depths.into_iter().map(reading).collect()
}

/// From the world to a camera at `eye`. With "up" pointing down, x comes out right and y down.
pub fn looking_at(eye: Point3<f32>, target: Point3<f32>) -> Isometry3<f32> {
    Isometry3::look_at_lh(&eye, &target, &-Vector3::y())
}

/// The columns and rows outside which a capsule cannot appear.
fn footprint(camera: Camera, capsule: &Capsule) -> [std::ops::Range<usize>; 2] {
    let corners = [[-1.0, -1.0, -1.0], [-1.0, -1.0, 1.0], [1.0, 1.0, -1.0], [1.0, 1.0, 1.0]];
    let pixels = capsule.ends.map(|end| {
        corners.map(|corner| camera.project(end + capsule.radius * Vector3::from(corner)))
    });
    [0, 1].map(|axis| {
        let along = || pixels.as_flattened().iter().map(|pixel| pixel[axis]);
        let (low, high) = (along().fold(f32::MAX, f32::min), along().fold(0.0, f32::max));
        low.ceil() as usize..(high as usize + 1).min(camera.size()[axis])
    })
}

/// The depth at which a ray from the origin, with z = 1, first meets a capsule.
fn hit(ray: Vector3<f32>, capsule: &Capsule) -> Option<f32> {
    // The first multiple of `ray` that is `radius` from `centre`.
    let entry = |ray: Vector3<f32>, centre: Vector3<f32>| {
        let closest = ray.dot(&centre) / ray.norm_squared();
        let inside = capsule.radius.powi(2) - (ray * closest - centre).norm_squared();
        (inside >= 0.0).then(|| closest - (inside / ray.norm_squared()).sqrt())
    };
    let [from, to] = capsule.ends;
    let axis = to - from;
    let share_along = |v: Vector3<f32>| v.dot(&axis) / axis.norm_squared();
    let across = |v: Vector3<f32>| v - axis * share_along(v);
    let on_side =
        |depth: &f32| (0.0..=1.0).contains(&share_along(Point3::from(ray * *depth) - from));
    let side = entry(across(ray), across(from.coords)).filter(on_side);
    side.or_else(|| [from, to].iter().filter_map(|end| entry(ray, end.coords)).reduce(f32::min))
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;

    #[test]
    fn rays_meet_the_side_and_the_caps() {
        let capsule =
            |from: [f32; 3], to: [f32; 3]| Capsule { ends: [from.into(), to.into()], radius: 0.5 };
        let upright = capsule([0.0, -1.0, 3.0], [0.0, 1.0, 3.0]);
        assert_abs_diff_eq!(hit(Vector3::z(), &upright).unwrap(), 2.5, epsilon = 1e-6);
        assert_eq!(hit(Vector3::new(0.2, 0.0, 1.0), &upright), None);
        let above = capsule([0.0, -2.0, 3.0], [0.0, -0.3, 3.0]);
        assert_abs_diff_eq!(hit(Vector3::z(), &above).unwrap(), 2.6, epsilon = 1e-6);
        let end_on = capsule([0.0, 0.0, 4.0], [0.0, 0.0, 2.0]);
        assert_abs_diff_eq!(hit(Vector3::z(), &end_on).unwrap(), 1.5, epsilon = 1e-6);
    }
}
