use crate::error::check_setting;
use crate::timeline::Timeline;
use crate::{Augmentation, Clip, PreparedClip, Preparer, Result};
use ndarray::{Array3, aview1};
use rand::seq::index;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// How a clip becomes a model's input. It belongs to the model, and travels in its file.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The clip is cut into this many equal segments, and each gives one frame.
    pub frames: usize,
    /// Points a frame of the input. A frame with fewer repeats them.
    pub points: usize,
    /// Points a frame of the prepared clip, which the input's are drawn from.
    pub stored_points: usize,
}

impl Recipe {
    /// Refuses sizes that are zero, absurd or at odds with each other.
    pub fn validate(&self) -> Result<()> {
        check_setting("frames", self.frames, 1..=1024)?;
        check_setting("points", self.points, 1..=65_536)?;
        check_setting("stored_points", self.stored_points, self.points..=65_536)
    }

    /// Starts preparing a clip that arrives a frame at a time.
    pub fn preparer(&self) -> Result<Preparer> {
        self.validate()?;
        Ok(Preparer::new(self.stored_points))
    }

    /// Thins and normalises a clip in metres.
    pub fn prepare(&self, clip: &Clip) -> Result<PreparedClip> {
        let mut preparer = self.preparer()?;
        clip.frames().for_each(|frame| preparer.push(frame));
        preparer.finish()
    }

    /// The `[frames, points, 3]` input for prediction: each segment's middle frame, and points
    /// that depend on nothing but the clip's content.
    pub fn input(&self, clip: &PreparedClip) -> Array3<f32> {
        let rng = &mut ChaCha8Rng::seed_from_u64(clip.fingerprint());
        self.draw(&clip.clip, Timeline::WHOLE, |_| 0.5, rng)
    }

    /// An input for training: a random frame of each segment, random points, and augmentation.
    pub fn training_input(
        &self,
        clip: &PreparedClip,
        augmentation: &Augmentation,
        rng: &mut impl Rng,
    ) -> Array3<f32> {
        let mut input = self.draw(&clip.clip, augmentation.timeline(rng), |rng| rng.random(), rng);
        augmentation.deform(&mut input, rng);
        input
    }

    fn draw<R: Rng>(
        &self,
        clip: &Clip,
        timeline: Timeline,
        within_segment: impl Fn(&mut R) -> f64,
        rng: &mut R,
    ) -> Array3<f32> {
        let mut input = Array3::zeros((self.frames, self.points, 3));
        for (segment, mut drawn) in input.outer_iter_mut().enumerate() {
            let within = within_segment(rng);
            let frame = clip.frame(timeline.frame(clip.len(), segment, within, self.frames));
            let picks = index::sample(rng, frame.len(), self.points.min(frame.len()));
            for (at, mut point) in drawn.outer_iter_mut().enumerate() {
                point.assign(&aview1(&frame[picks.index(at % picks.len())]));
            }
        }
        input
    }
}
