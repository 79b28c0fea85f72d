//! A synthetic room, rendered with a Kinect's noise, that recorded people are pasted into.

use depth2cloud::nalgebra::{Isometry3, Point3, Vector3};
use depth2cloud::ndarray::{Array2, ArrayView2};
use depth2cloud::{Camera, Point};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// The lowest and highest corners of a cupboard, a table and a sofa. The floor is at y = 1.17.
const FURNITURE: [[[f32; 3]; 2]; 3] = [
    [[-2.2, -0.7, 3.4], [-1.3, 1.17, 4.2]],
    [[1.1, 0.4, 2.8], [2.0, 1.17, 3.6]],
    [[-0.9, 0.35, 3.8], [0.9, 1.17, 4.4]],
];
/// How far the side wall, the floor and the back wall are along each axis.
const WALLS: [f32; 3] = [2.3, 1.17, 4.4];

pub struct RenderedRoom {
    camera: Camera,
    mounting: Isometry3<f32>,
    /// In metres.
    depths: Array2<f32>,
    rng: ChaCha8Rng,
}

impl RenderedRoom {
    /// Seen from where UTD-MHAD's own camera stood.
    pub fn new(camera: Camera) -> Self {
        Self::seen_from(camera, WALLS[1], 0.0)
    }

    /// Seen from so many metres up, looking down by so many degrees.
    pub fn seen_from(camera: Camera, metres: f32, degrees: f32) -> Self {
        let eye = Vector3::y() * (WALLS[1] - metres);
        let mounting = Isometry3::new(eye, Vector3::x() * -degrees.to_radians());
        let [width, height] = camera.size();
        let depths = Array2::from_shape_fn((height, width), |(v, u)| {
            let ray = mounting * camera.ray(u as f32 + 0.01, v as f32 + 0.01);
            let walls = (0..3)
                .map(|axis| (WALLS[axis] - eye[axis]) / ray[axis])
                .filter(|&depth| depth > 0.0);
            let boxes = FURNITURE.iter().filter_map(|[low, high]| {
                let sides = [0, 1, 2]
                    .map(|axis| [low, high].map(|side| (side[axis] - eye[axis]) / ray[axis]));
                let enters = sides.iter().fold(0.0, |last: f32, [a, b]| last.max(a.min(*b)));
                sides.iter().all(|[a, b]| enters <= a.max(*b)).then_some(enters)
            });
            walls.chain(boxes).fold(f32::MAX, f32::min)
        });
        Self { camera, mounting, depths, rng: ChaCha8Rng::seed_from_u64(0) }
    }

    /// How its camera sees a recorded person, in millimetres. What the recording lacks stays unseen.
    pub fn restaged(&self, person: &[Point]) -> Array2<u16> {
        let mut frame = Array2::zeros(self.depths.dim());
        for point in person.iter().map(|&p| self.mounting.inverse_transform_point(&Point3::from(p)))
        {
            let (pixel, depth) = (self.camera.project(point), (1e3 * point.z) as u16);
            let place = (pixel.y.round() as isize as usize, pixel.x.round() as isize as usize);
            if let Some(own) = frame.get_mut(place).filter(|own| **own == 0 || depth < **own) {
                *own = depth;
            }
        }
        frame
    }

    /// A frame in millimetres. The person is enlarged to the room's size, and hides what is behind.
    /// Of the room's pixels 2% give no reading and 0.1% a false one.
    pub fn frame(&mut self, person: Option<ArrayView2<u16>>) -> Array2<u16> {
        Array2::from_shape_fn(self.depths.dim(), |(v, u)| {
            let zoom = |person: ArrayView2<u16>| self.depths.nrows() / person.nrows();
            let front = person.map_or(0, |person| person[(v / zoom(person), u / zoom(person))]);
            let (depth, noise) = (self.depths[(v, u)], self.rng.sample::<f32, _>(StandardNormal));
            match self.rng.random_range(0..1000) {
                _ if front > 0 && f32::from(front) < 1e3 * depth => front,
                0 => self.rng.random_range(500..4000),
                1..=20 => 0,
                _ => (1e3 * (depth + 0.0015 * depth * depth * noise)) as u16,
            }
        })
    }
}
