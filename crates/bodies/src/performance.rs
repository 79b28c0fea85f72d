use crate::Motion;
use crate::body::Body;
use crate::render::{depths, looking_at, readings};
use depth2cloud::Camera;
use nalgebra::{Isometry3, Point3, Vector3};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FPS: f32 = 30.0;
/// Poses that are enough to find a motion's floor, and how far it ranges.
const SURVEYED: usize = 32;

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
        Self {
            body: Body::random(0.0, rng),
            pace: rng.random_range(0.75..1.3),
            vigour: rng.random_range(0.85..1.1),
        }
    }
}

/// One take of a motion, at 30 frames a second: all that is needed to render it.
#[derive(Clone, Debug)]
pub struct Performance {
    body: Body,
    motion: Motion,
    vigour: f32,
    /// Still frames before the action, frames of it, and still frames after.
    frames: [usize; 3],
    /// The camera's bearing, its distance from the motion's path and its height, and where it aims.
    view: [f32; 4],
    noise_seed: u64,
}

impl Performance {
    /// With its own pace, and its own place for the camera.
    pub fn random(subject: Subject, motion: &Motion, rng: &mut impl Rng) -> Self {
        let moving =
            (FPS * motion.seconds() * rng.random_range(0.87..1.13) / subject.pace) as usize;
        Self {
            body: subject.body,
            motion: motion.clone(),
            vigour: subject.vigour * rng.random_range(0.92..1.08),
            frames: [rng.random_range(0..4), moving.max(2), rng.random_range(0..4)],
            view: [-0.6..0.6, 2.9..3.6, 0.8..1.6, -0.3..0.3].map(|range| rng.random_range(range)),
            noise_seed: rng.random(),
        }
    }

    /// The depth frames, each as rows of pixels.
    pub fn render(&self, camera: Camera) -> impl Iterator<Item = Vec<u16>> {
        let (mut rng, from_world) =
            (ChaCha8Rng::seed_from_u64(self.noise_seed), self.camera_from_world());
        let [before, moving, after] = self.frames;
        (0..before + moving + after).map(move |frame| {
            let time = (frame.saturating_sub(before) as f32 / (moving - 1) as f32).min(1.0);
            let capsules = self.body.capsules(&self.motion.pose(time, self.vigour));
            readings(depths(camera, &from_world, &capsules), &mut rng)
        })
    }

    /// It stands far enough back to see the whole path.
    fn camera_from_world(&self) -> Isometry3<f32> {
        let (mut floor, mut range) = (f32::MAX, 0f32);
        for step in 0..=SURVEYED {
            let joints =
                self.body.joints(&self.motion.pose(step as f32 / SURVEYED as f32, self.vigour));
            floor = joints.iter().fold(floor, |floor, joint| floor.min(joint.y));
            range = range.max(joints[0].coords.xz().norm());
        }
        let [bearing, distance, height, aim] = self.view;
        let back = (distance + 2.0 * (range - 0.5).max(0.0))
            * Vector3::new(bearing.sin(), 0.0, bearing.cos());
        looking_at(Point3::new(0.0, floor + height, 0.0) + back, Point3::new(aim, floor + 1.1, 0.0))
    }
}
