use crate::actions::Motion;
use crate::body::{Body, Capsule};
use crate::render::render;
use depth2cloud::Camera;
use nalgebra::{Isometry3, Point3, Vector3};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A synthetic person: a body, and a way of moving that shows in all their clips.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    body: Body,
    pace: f32,
    vigour: f32,
}

impl Subject {
    /// An adult of any build.
    pub fn random(rng: &mut impl Rng) -> Self {
        let body =
            Body { height: rng.random_range(1.5..1.95), girth: rng.random_range(0.85..1.25) };
        Self { body, pace: rng.random_range(0.75..1.3), vigour: rng.random_range(0.85..1.1) }
    }
}

/// One take of an action: all that is needed to render it.
#[derive(Clone, Debug)]
pub struct Performance {
    body: Body,
    motion: Motion,
    vigour: f32,
    /// Still frames before the action, frames of it, and still frames after.
    frames: [usize; 3],
    camera_from_body: Isometry3<f32>,
    noise_seed: u64,
}

impl Performance {
    /// With its own pace, and its own place for the camera.
    pub fn random(subject: Subject, motion: Motion, rng: &mut impl Rng) -> Self {
        let moving = (rng.random_range(26.0..34.0) / subject.pace) as usize;
        let (bearing, distance) = (rng.random_range(-0.6..0.6f32), rng.random_range(2.9..3.6));
        let eye_height = rng.random_range(0.8..1.6);
        let eye = Point3::new(distance * bearing.sin(), eye_height, distance * bearing.cos());
        let target = Point3::new(rng.random_range(-0.3..0.3), 1.15, 0.0);
        Self {
            body: subject.body,
            motion,
            vigour: subject.vigour * rng.random_range(0.92..1.08),
            frames: [rng.random_range(0..4), moving, rng.random_range(0..4)],
            // With "up" pointing down, x comes out right and y down.
            camera_from_body: Isometry3::look_at_lh(&eye, &target, &-Vector3::y()),
            noise_seed: rng.random(),
        }
    }

    /// The depth frames, each as rows of pixels.
    pub fn render(&self, camera: Camera) -> impl Iterator<Item = Vec<u16>> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.noise_seed);
        let [before, moving, after] = self.frames;
        (0..before + moving + after).map(move |frame| {
            let time = (frame.saturating_sub(before) as f32 / (moving - 1) as f32).min(1.0);
            let mut capsules = self.body.capsules(&(self.motion)(time, self.vigour));
            for Capsule { ends, .. } in &mut capsules {
                *ends = ends.map(|end| self.camera_from_body * end);
            }
            render(camera, &capsules, &mut rng)
        })
    }
}
