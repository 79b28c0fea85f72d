//! The work that is done once a clip.

use crate::normalise::normalise;
use crate::{Clip, Error, Point, Result};
use rand::SeedableRng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A thinned clip in body heights, with at least one frame and no empty one.
#[derive(Clone, Debug, PartialEq)]
pub struct PreparedClip {
    pub(crate) clip: Clip,
    fingerprint: u64,
}

impl PreparedClip {
    /// Reassembles a stored clip. It is `None` if the clip or one of its frames is empty.
    pub fn from_parts(clip: Clip, fingerprint: u64) -> Option<Self> {
        let whole = !clip.is_empty() && clip.frames().all(|frame| !frame.is_empty());
        whole.then_some(Self { clip, fingerprint })
    }

    /// The points that inputs are drawn from.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// A hash of the recorded points. It is the same whatever the file's name or format.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

/// Prepares a clip a frame at a time, so that the dense frames are never all in memory.
#[derive(Clone, Debug)]
pub struct Preparer {
    stored_points: usize,
    thinned: Clip,
    fingerprint: u64,
    frames: usize,
    first_not_finite: Option<usize>,
}

impl Preparer {
    pub(crate) fn new(stored_points: usize) -> Self {
        let thinned = Clip::default();
        Self { stored_points, thinned, fingerprint: 0, frames: 0, first_not_finite: None }
    }

    /// Adds the next frame, in metres. A frame with no points is left out.
    pub fn push(&mut self, frame: &[Point]) {
        if !frame.as_flattened().iter().fold(true, |all, value| all & value.is_finite()) {
            self.first_not_finite.get_or_insert(self.frames);
        } else if !frame.is_empty() {
            self.fingerprint = xxh3_64_with_seed(bytemuck::cast_slice(frame), self.fingerprint);
            let rng = &mut ChaCha8Rng::seed_from_u64(self.fingerprint);
            let kept = index::sample(rng, frame.len(), self.stored_points.min(frame.len()));
            self.thinned.push(kept.into_iter().map(|point| frame[point]));
        }
        self.frames += 1;
    }

    /// Normalises the frames pushed so far.
    pub fn finish(mut self) -> Result<PreparedClip> {
        if let Some(frame) = self.first_not_finite {
            return Err(Error::NotFinite { frame });
        }
        if self.thinned.is_empty() {
            return Err(Error::Empty { frames: self.frames });
        }
        normalise(&mut self.thinned.points);
        Ok(PreparedClip { clip: self.thinned, fingerprint: self.fingerprint })
    }
}
