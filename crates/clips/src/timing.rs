//! When each frame of a clip was taken.

use crate::Result;
use crate::error::check_setting;

/// The times of a clip's frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// Each frame's, in seconds, in order.
    pub times: Vec<f64>,
    /// The usual seconds from one frame to the next.
    pub step: f64,
}

impl Timing {
    /// Of frames at a steady rate.
    pub fn steady(frames: usize, fps: f32) -> Result<Self> {
        check_setting("fps", fps, 1e-3..=1e6)?;
        let step = f64::from(fps).recip();
        Ok(Self { times: (0..frames).map(|frame| frame as f64 * step).collect(), step })
    }

    /// From the first frame to the end of the last.
    pub fn seconds(&self) -> f64 {
        self.times
            .first()
            .zip(self.times.last())
            .map_or(0.0, |(first, last)| last - first + self.step)
    }

    pub(crate) fn is_sound(&self, frames: usize) -> bool {
        self.times.len() == frames
            && self.times.is_sorted()
            && (1e-9..1e11).contains(&self.step)
            && self.seconds() < 1e11
    }
}

/// Where a prepared clip's frames lie, in shares of its duration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spacing {
    /// Each frame's middle. With none, the frames are evenly spaced.
    pub middles: Vec<f32>,
    /// The length of a frame.
    pub step: f32,
}

impl Spacing {
    /// Of frames at `times`, in a clip that lasts `seconds` from `start`.
    pub fn of(times: &[f64], step: f64, start: f64, seconds: f64) -> Self {
        let middles = times.iter().map(|time| (time - start + step / 2.0) / seconds);
        let count = times.len() as f64;
        let is_even = |(at, middle): (usize, f64)| (middle * count - at as f64 - 0.5).abs() < 0.01;
        if middles.clone().enumerate().all(is_even) && (step * count / seconds - 1.0).abs() < 0.01 {
            return Self::default();
        }
        Self {
            middles: middles.map(|middle| middle as f32).collect(),
            step: (step / seconds) as f32,
        }
    }

    /// The middle of one of its `frames`, as a share of the duration.
    pub fn middle(&self, frames: usize, frame: usize) -> f64 {
        self.middles
            .get(frame)
            .map_or((frame as f64 + 0.5) / frames as f64, |&middle| middle.into())
    }

    /// The length of one, likewise.
    pub fn step(&self, frames: usize) -> f64 {
        if self.middles.is_empty() { (frames as f64).recip() } else { self.step.into() }
    }

    /// The frames to each side of a share of the duration, and how far it is from the first to the second.
    pub fn around(&self, frames: usize, share: f64) -> ([usize; 2], f32) {
        let nearest = self.frame(frames, share).0;
        let before = nearest.saturating_sub(usize::from(self.middle(frames, nearest) > share));
        let pair = [before, (before + 1).min(frames - 1)];
        let [from, to] = pair.map(|frame| self.middle(frames, frame));
        (pair, ((share - from) / (to - from).max(1e-12)).clamp(0.0, 1.0) as f32)
    }

    /// The frame that is nearest to a share of the duration, and whether it was taken then rather
    /// than before or after a gap.
    pub fn frame(&self, frames: usize, share: f64) -> (usize, bool) {
        if self.middles.is_empty() {
            // The nudge keeps an exact frame boundary from being rounded to the frame before.
            return (((share * frames as f64 + 1e-9) as usize).min(frames - 1), true);
        }
        let distance = |frame: usize| (self.middles[frame] - share as f32).abs();
        let after = self.middles.partition_point(|&middle| middle < share as f32).min(frames - 1);
        let frame =
            if after > 0 && distance(after - 1) < distance(after) { after - 1 } else { after };
        (frame, distance(frame) <= 0.7 * self.step)
    }
}
