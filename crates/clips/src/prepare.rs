//! The work that is done once a clip.

use crate::error::check_setting;
use crate::extent::Extent;
use crate::packed::PackedFrame;
use crate::{Centre, Error, Point, Result, wild};
use rand::SeedableRng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::fmt;
use voxel::{Grid, Occupancy};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Metres. Beyond this, `f32` cannot tell a hand from a foot.
const FARTHEST: f32 = 1e7;
/// Farthest point sampling chooses among this many times as many random points.
const CANDIDATES: usize = 4;
/// Stillness is measured in cubes of this share of the clip's longest side.
const STILLNESS_CELL: f32 = 0.05;

/// What is kept of a clip. Recipes with equal storage can share their prepared clips.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants' docs name their fields")]
pub enum Storage {
    /// Up to `count` points of each frame, and if asked for, each one's `stillness`.
    Points { count: usize, thinning: Thinning, stillness: bool },
    /// The centres of each frame's occupied cubes of `size` metres, from the clip's minimum corner.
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
    points: Vec<Point>,
    hash: u64,
}

impl ThinFrame {
    /// What is left of the frame.
    pub fn points(&self) -> &[Point] {
        &self.points
    }
}

/// A thinned clip with at least one frame, and no empty one.
#[derive(Clone, Debug, PartialEq)]
pub struct PreparedClip {
    pub(crate) storage: Storage,
    pub(crate) frames: Vec<PackedFrame>,
    pub(crate) extent: Extent,
    /// The origin of [`Storage::Cubes`].
    pub(crate) corner: Point,
    pub(crate) seconds: f32,
    pub(crate) fingerprint: u64,
}

/// What is worth knowing of a prepared clip without holding it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// A hash of the recorded points. It is the same whatever the file's name or format.
    pub fingerprint: u64,
    /// Its duration.
    pub seconds: f32,
    /// The longest side of its box, strays aside.
    pub metres: f32,
    /// From the sensor to its median point.
    pub distance: f32,
}

impl PreparedClip {
    /// What was kept of it.
    pub fn storage(&self) -> Storage {
        self.storage
    }

    /// Its fingerprint, duration and size.
    pub fn measures(&self) -> Measures {
        let Self { fingerprint, seconds, .. } = *self;
        let distance = self.extent.origin(Centre::Median).into_iter().fold(0.0, f32::hypot);
        Measures { fingerprint, seconds, metres: self.extent.longest_side(), distance }
    }

    /// The clip without its [wild points](crate::has_wild_points), if it was stored with any.
    pub fn tamed(&self) -> Result<Option<Self>> {
        // So that what one pass has kept, a second does not take.
        const LEEWAY: f32 = 2.0;
        let corners = self.frames.iter().flat_map(|f| [0, u32::MAX].map(|code| f.unpack(code)));
        if wild::is_snug(wild::bounds(corners.collect::<Vec<_>>().iter()), LEEWAY) {
            return Ok(None);
        }
        let points = |frame: &PackedFrame| (0..frame.len()).map(|at| frame.point(at)).collect();
        let frames: Vec<Vec<_>> = self.frames.iter().map(points).collect();
        let frames = wild::tamed(&frames.iter().map(Vec::as_slice).collect::<Vec<_>>(), LEEWAY);
        let pack = |frames: Vec<Vec<_>>| {
            self.storage.pack(
                frames.iter().map(Vec::as_slice).collect(),
                self.seconds,
                self.fingerprint,
            )
        };
        frames.map(pack).transpose()
    }
}

impl Storage {
    /// The first step, a frame at a time, so that dense frames need not all be in memory.
    pub fn thin(&self, frame: &[Point]) -> Result<ThinFrame> {
        let near = |values: &[f32]| values.iter().fold(true, |all, v| all & (v.abs() <= FARTHEST));
        if !near(frame.as_flattened()) {
            return Err(Error::NotFinite(frame[frame.iter().take_while(|p| near(*p)).count()]));
        }
        let hash = xxh3_64(bytemuck::cast_slice(frame));
        let random = |count: usize| -> Vec<Point> {
            let rng = &mut ChaCha8Rng::seed_from_u64(hash);
            index::sample(rng, frame.len(), count.min(frame.len()))
                .iter()
                .map(|i| frame[i])
                .collect()
        };
        let points = match *self {
            Self::Points { count, thinning: Thinning::Random, .. } => random(count),
            Self::Points { count, thinning: Thinning::Farthest, .. } => {
                let among = random(count.saturating_mul(CANDIDATES));
                let picks = pointops::farthest_point_sample(&among, count.min(among.len()))?;
                picks.into_iter().map(|pick| among[pick as usize]).collect()
            }
            Self::Cubes { .. } => frame.into(),
        };
        Ok(ThinFrame { points, hash })
    }

    /// The second step, on a whole clip. [Wild points](crate::has_wild_points) and frames with no
    /// points are left out, and the clip lasts from the first that has any to the last.
    pub fn assemble<'a>(
        &self,
        frames: impl IntoIterator<Item = &'a ThinFrame>,
        fps: f32,
    ) -> Result<PreparedClip> {
        let mut frames: Vec<_> = frames.into_iter().collect();
        let filled = |frame: &&ThinFrame| !frame.points.is_empty();
        let (Some(first), Some(last)) =
            (frames.iter().position(filled), frames.iter().rposition(filled))
        else {
            return Err(Error::Empty { frames: frames.len() });
        };
        frames.retain(filled);
        check_setting("fps", fps, 1e-3..=1e6)?;
        let seconds = (last + 1 - first) as f32 / fps;
        let chain = |seed, frame: &&ThinFrame| xxh3_64_with_seed(&frame.hash.to_le_bytes(), seed);
        let fingerprint = frames.iter().fold(0, chain);

        let frames: Vec<_> = frames.into_iter().map(ThinFrame::points).collect();
        match wild::tamed(&frames, 1.0) {
            Some(tamed) => {
                self.pack(tamed.iter().map(Vec::as_slice).collect(), seconds, fingerprint)
            }
            None => self.pack(frames, seconds, fingerprint),
        }
    }

    /// There is at least one point.
    fn pack(&self, frames: Vec<&[Point]>, seconds: f32, fingerprint: u64) -> Result<PreparedClip> {
        let mut frames: Vec<_> = frames.into_iter().filter(|frame| !frame.is_empty()).collect();
        let (mut corner, centres) = ([0.0; 3], &mut Vec::new());
        if let Self::Cubes { size } = *self {
            (corner, *centres) = cube_centres(&frames, size)?;
            frames = centres.iter().map(Vec::as_slice).collect();
        }
        let extent = Extent::of(&frames);
        let stillness = match self {
            Self::Points { stillness: true, .. } => stillness(&frames, &extent)?,
            _ => vec![Vec::new(); frames.len()],
        };
        let frames =
            frames.into_iter().zip(stillness).map(|(f, s)| PackedFrame::new(f, s)).collect();
        Ok(PreparedClip { storage: *self, frames, extent, corner, seconds, fingerprint })
    }
}

fn cube_centres(frames: &[&[Point]], size: f32) -> Result<(Point, Vec<Vec<Point>>)> {
    let occupancy = Occupancy::from_corner(frames, size)?;
    let grid = occupancy.grid();
    let centre = |&voxel: &u32| grid.centre(occupancy.cells()[voxel as usize]);
    Ok((
        grid.origin(),
        occupancy.frames().map(|frame| frame.iter().map(centre).collect()).collect(),
    ))
}

/// For each point, the share of the frames that have a point in its cube.
fn stillness(frames: &[&[Point]], extent: &Extent) -> Result<Vec<Vec<u8>>> {
    let size = (STILLNESS_CELL * extent.longest_side()).max(1e-3);
    let occupancy = Occupancy::of(Grid::new(extent.origin(Centre::Median), size)?, frames)?;
    let shares: Vec<_> = occupancy.intervals().iter().map(|i| (255.0 * i.share()) as u8).collect();
    let share = |voxel: Option<u32>| voxel.map_or(0, |voxel| shares[voxel as usize]);
    frames
        .iter()
        .map(|frame| Ok(occupancy.locate(frame)?.into_iter().map(share).collect()))
        .collect()
}

impl fmt::Display for Storage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Points { count, thinning, stillness } => {
                let kind = if thinning == Thinning::Random { "random" } else { "farthest" };
                let with = if stillness { " with their stillness" } else { "" };
                write!(formatter, "{count} {kind} points a frame{with}")
            }
            Self::Cubes { size } => write!(formatter, "cubes of {size} m"),
        }
    }
}
