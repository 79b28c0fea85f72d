//! One pass over a prepared clip: the choices that every form of input makes alike.

use crate::augment::{Variation, noise};
use crate::packed::PackedFrame;
use crate::{Augmentation, Point, PreparedClip, Recipe, manner};
use nalgebra::{Matrix3, Vector3};
use rand::RngExt;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

pub struct Take<'a> {
    pub recipe: &'a Recipe,
    pub clip: &'a PreparedClip,
    pub rng: ChaCha8Rng,
    /// Metres a unit of the input.
    pub unit: f32,
    origin: Point,
    variation: Variation,
    /// Where in its segment each frame lies, from 0 to 1; `None` for anywhere.
    within: Option<f64>,
    /// What each of the sensor's channels is multiplied by.
    gains: Vec<f32>,
}

impl<'a> Take<'a> {
    pub fn new(
        recipe: &'a Recipe,
        clip: &'a PreparedClip,
        augmentation: &Augmentation,
        within: Option<f64>,
        mut rng: ChaCha8Rng,
    ) -> Self {
        let (unit, origin) = (clip.extent.unit(recipe.scale), clip.extent.origin(recipe.centre));
        let (variation, channels) = (augmentation.draw(&mut rng), &recipe.sensing.channels);
        let gain = |channel| match channels.velocity() == Some(channel) {
            true => variation.pace.recip(),
            false => augmentation.draw_gain(&mut rng),
        };
        let gains = (0..channels.len()).map(gain).collect();
        Self { recipe, clip, variation, rng, unit, origin, within, gains }
    }

    /// One frame of each of `segments` equal segments.
    pub fn frames(&mut self, segments: usize) -> Vec<&'a PackedFrame> {
        self.timed_frames(segments).into_iter().map(|frame| frame.0).collect()
    }

    /// The same, each with whether it was taken at the time that it stands for.
    pub fn timed_frames(&mut self, segments: usize) -> Vec<(&'a PackedFrame, bool)> {
        let (frames, timeline) = (&self.clip.frames, self.variation.timeline);
        let frame = |segment| {
            let within = self.within.unwrap_or_else(|| self.rng.random());
            let (frame, on_time) =
                self.clip.spacing.frame(frames.len(), timeline.share(segment, within, segments));
            (&frames[frame], on_time)
        };
        (0..segments).map(frame).collect()
    }

    /// A time in each of the input's segments, as a share of the action. One outside it is its end.
    pub fn shares(&mut self, augmentation: &Augmentation) -> impl Iterator<Item = f64> + use<> {
        let edges = manner::uneven_segments(self.recipe.frames, augmentation.tempo, &mut self.rng);
        let mut timeline = self.variation.timeline;
        let mut pause = || f64::from(augmentation.pause) * self.rng.random::<f64>().powi(3);
        (timeline.start, timeline.end) = (timeline.start - pause(), timeline.end + pause());
        // Joints are interpolated, so one place serves all segments, and speeds stay true.
        let within = self.within.unwrap_or_else(|| self.rng.random());
        (0..self.recipe.frames).map(move |at| {
            timeline.share(0, edges[at] + within * (edges[at + 1] - edges[at]), 1).clamp(0.0, 1.0)
        })
    }

    /// Adds the sensor's channels of one point among `stored`. They have any unit and may be corrupt,
    /// so they are shown in proportion near zero, and by their logarithm far from it.
    #[inline]
    pub fn write_channels(&self, stored: &[f32], index: usize, input: &mut Vec<f32>) {
        let own = stored[index * self.gains.len()..].iter().zip(&self.gains);
        input.extend(own.map(|(value, gain)| 0.15 * (4.0 * gain * value).clamp(-1e9, 1e9).asinh()));
    }

    /// The duration of what is shown.
    pub fn seconds(&self) -> f32 {
        let Variation { timeline, pace, .. } = self.variation;
        self.clip.seconds * (timeline.end - timeline.start) as f32 * pace
    }

    /// How many points a frame would have, were its dropped ones never seen.
    pub fn density(&self, frame: &PackedFrame) -> f32 {
        (frame.len() as f32 * self.variation.kept).ceil()
    }

    /// How many different points a cloud shows of `count`.
    pub fn kept_of(&self, count: usize) -> usize {
        (self.recipe.points.min(count) as f32 * self.variation.kept).ceil() as usize
    }

    /// A cloud's worth of random places among `count`. None repeats before all kept ones have come.
    pub fn picks(&mut self, count: usize) -> impl Iterator<Item = usize> + use<> {
        let kept = self.kept_of(count);
        let picks = index::sample(&mut self.rng, count, kept).into_vec();
        picks.into_iter().cycle().take(self.recipe.points)
    }

    /// From a frame's codes to normalised points in one step, which also turns, scales and shifts
    /// them if they are to be `moved`.
    pub fn placement(&self, frame: &PackedFrame, moved: bool) -> impl Fn(u32) -> Point + use<> {
        let mut linear = Matrix3::from_diagonal(&(Vector3::from(frame.step) / self.unit));
        let mut low = Vector3::from(self.normalise(frame.low));
        if moved {
            linear = self.variation.linear * linear;
            low = self.variation.linear * low + self.variation.shift;
        }
        let ([by_x, by_y, by_z], low): ([Point; 3], Point) = (linear.into(), low.into());
        #[inline(always)]
        move |code| {
            let [x, y, z] = PackedFrame::steps(code);
            let along = |axis: usize| low[axis] + by_x[axis] * x + by_y[axis] * y + by_z[axis] * z;
            [along(0), along(1), along(2)]
        }
    }

    #[inline]
    pub fn normalise(&self, point: Point) -> Point {
        std::array::from_fn(|axis| (point[axis] - self.origin[axis]) / self.unit)
    }

    /// Augments a normalised point.
    #[inline]
    pub fn deform(&mut self, point: Point, stillness: f32) -> Point {
        self.variation.deform(point, stillness, &mut self.rng)
    }

    /// Augments a normalised joint, which is never a stray.
    #[inline]
    pub fn deform_joint(&mut self, joint: Vector3<f32>) -> Point {
        (self.variation.linear * joint + noise(self.variation.jitter, &mut self.rng)).into()
    }

    /// Augments a point of a moved [`placement`](Self::placement).
    #[inline]
    pub fn disturb(&mut self, point: Point) -> Point {
        self.variation.disturb(point, &mut self.rng)
    }

    /// A stored point, normalised and augmented.
    #[inline]
    pub fn point(&mut self, frame: &PackedFrame, index: usize) -> Point {
        self.deform(self.normalise(frame.point(index)), frame.stillness(index))
    }
}
