//! What is kept of a clip, and the first step towards that: thinning each frame.

use crate::{Cloud, Error, OwnedCloud, Point, Result, Sensing};
use joints::{BodyEncoder, Guess};
use rand::SeedableRng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::fmt;
use xxhash_rust::xxh3::xxh3_64;

/// Metres. Beyond this, `f32` cannot tell a hand from a foot.
const FARTHEST: f32 = 1e7;
/// Farthest point sampling chooses among this many times as many random points.
const CANDIDATES: usize = 4;

/// What is kept of a clip. Recipes with equal storage can share their prepared clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storage {
    /// What stands for each frame.
    pub kept: Kept,
    /// What is taken from the sensor.
    pub sensing: Sensing,
}

/// What stands for a frame of a prepared clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants' docs name their fields")]
pub enum Kept {
    /// Up to `count` of its points, and if asked for, each one's `stillness` and the person's `joints`.
    Points { count: usize, thinning: Thinning, stillness: bool, joints: bool },
    /// The centres of its occupied cubes of `size` metres, from the clip's minimum corner.
    Cubes { size: f32 },
}

/// Which of a frame's points are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Thinning {
    /// Any.
    Random,
    /// Evenly spread ones, by farthest point sampling.
    Farthest,
}

/// A frame, cut down as far as it can be without knowing the rest of its clip.
#[derive(Clone, Debug)]
pub struct ThinFrame {
    pub(crate) cloud: OwnedCloud,
    pub(crate) hash: u64,
    pub(crate) guess: Option<Box<Guess>>,
}

impl ThinFrame {
    /// What is left of the frame.
    pub fn points(&self) -> &[Point] {
        &self.cloud.points
    }

    /// The same, with their channels.
    pub fn cloud(&self) -> Cloud<'_> {
        self.cloud.view()
    }
}

impl Storage {
    /// The most points that are kept of a frame while its clip is read.
    pub fn points_a_frame(&self) -> usize {
        match self.kept {
            // Clutter would crowd out the rest, and is only known once the whole clip is there.
            Kept::Points { count, .. } if self.sensing.declutter => {
                count.saturating_mul(CANDIDATES)
            }
            Kept::Points { count, .. } => count,
            Kept::Cubes { .. } => usize::MAX,
        }
    }

    /// Whether it holds a person's joints.
    pub fn has_joints(&self) -> bool {
        matches!(self.kept, Kept::Points { joints: true, .. })
    }

    /// The first step, a frame at a time, so that dense frames need not all be in memory.
    pub fn thin(&self, frame: &[Point]) -> Result<ThinFrame> {
        self.thin_cloud(Cloud::of_points(frame))
    }

    /// The same for a frame with channels. A value that is not finite counts as zero.
    pub fn thin_cloud(&self, frame: Cloud) -> Result<ThinFrame> {
        let Cloud { points, values } = frame;
        let near = |values: &[f32]| values.iter().fold(true, |all, v| all & (v.abs() <= FARTHEST));
        if !near(points.as_flattened()) {
            return Err(Error::NotFinite(points[points.iter().take_while(|p| near(*p)).count()]));
        } else if values.len() != points.len() * self.sensing.channels.len() {
            return Err(Error::Values(self.sensing.channels.into()));
        }
        let hash = xxh3_64(bytemuck::cast_slice(points));
        let mut cloud = self.reduced(frame, self.points_a_frame(), hash)?;
        cloud.values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        let guess = (self.has_joints() && !points.is_empty())
            .then(|| guess_of(&cloud.points))
            .transpose()?;
        Ok(ThinFrame { cloud, hash, guess: guess.map(Box::new) })
    }

    pub(crate) fn reduced(&self, frame: Cloud, count: usize, seed: u64) -> Result<OwnedCloud> {
        let random = |count: usize| {
            let (rng, all) = (&mut ChaCha8Rng::seed_from_u64(seed), frame.points.len());
            let picks = index::sample(rng, all, count.min(all)).into_vec();
            OwnedCloud::picked(frame, picks.iter().copied())
        };
        Ok(match self.kept {
            Kept::Points { thinning: Thinning::Random, .. } => random(count),
            Kept::Points { thinning: Thinning::Farthest, .. } => {
                let among = random(count.saturating_mul(CANDIDATES));
                let count = count.min(among.points.len());
                let picks = pointops::farthest_point_sample(&among.points, count)?;
                OwnedCloud::picked(among.view(), picks.iter().map(|&pick| pick as usize))
            }
            Kept::Cubes { .. } => frame.into(),
        })
    }
}

/// Of points in farthest-first order, whose start is spread evenly.
pub(crate) fn guess_of(points: &[Point]) -> Result<Guess> {
    Ok(BodyEncoder::built_in()?.guess(&points[..points.len().min(joints::network::POINTS)])?)
}

impl fmt::Display for Storage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.kept {
            Kept::Points { count, thinning, stillness, joints } => {
                let kind = if thinning == Thinning::Random { "random" } else { "farthest" };
                let with = if stillness { " with their stillness" } else { "" };
                let and = if joints { " and the joints" } else { "" };
                write!(formatter, "{count} {kind} points a frame{with}{and}")?;
            }
            Kept::Cubes { size } => write!(formatter, "cubes of {size} m")?,
        }
        let Sensing { channels, level, declutter } = self.sensing;
        if !channels.is_empty() {
            write!(formatter, ", with the channels {channels:?}")?;
        }
        let steps = [(level, ", levelled"), (declutter, ", without clutter")];
        steps.iter().filter(|step| step.0).try_for_each(|step| formatter.write_str(step.1))
    }
}
