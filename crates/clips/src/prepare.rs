//! The work that is done once a clip, when all of its frames are there.

use crate::extent::Extent;
use crate::packed::PackedFrame;
use crate::storage::guess_of;
use crate::timing::Spacing;
use crate::{
    Centre, Cloud, Error, Kept, Origin, OwnedCloud, Point, Result, Sensing, Storage, ThinFrame,
    Timing, clutter, wild,
};
use joints::Joints;
use voxel::{Grid, Occupancy};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Stillness is measured in cubes of this share of the clip's longest side.
const STILLNESS_CELL: f32 = 0.05;

/// A thinned clip with at least one frame, and no empty one.
#[derive(Clone, Debug, PartialEq)]
pub struct PreparedClip {
    pub(crate) storage: Storage,
    pub(crate) frames: Vec<PackedFrame>,
    /// Of each frame, if the storage has them.
    pub(crate) joints: Vec<Joints>,
    pub(crate) spacing: Spacing,
    pub(crate) extent: Extent,
    /// The origin of [`Kept::Cubes`].
    pub(crate) corner: Point,
    pub(crate) seconds: f32,
    pub(crate) fingerprint: u64,
    pub(crate) origin: Origin,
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
    /// How it came to be upright.
    pub origin: Origin,
    /// The most points that are stored of a frame.
    pub points: usize,
}

impl PreparedClip {
    /// What was kept of it.
    pub fn storage(&self) -> Storage {
        self.storage
    }

    /// Refuses a storage that it cannot stand in for.
    pub fn check_storage(&self, expected: Storage) -> Result<()> {
        // Levelling is no difference where it did nothing, nor can it be made up for.
        let level = expected.sensing.level || self.origin.levelled;
        let mut kept = self.storage.kept;
        if let (
            Kept::Points { stillness, joints, .. },
            Kept::Points { stillness: still, joints: jointed, .. },
        ) = (&mut kept, expected.kept)
        {
            (*stillness, *joints) = (*stillness && still, *joints && jointed);
        }
        if (Storage { kept, sensing: Sensing { level, ..self.storage.sensing } }) == expected {
            return Ok(());
        }
        Err(Error::OtherStorage { found: self.storage.to_string(), expected: expected.to_string() })
    }

    /// The same clip with the joints that its stored points give, if it has none yet. They are only
    /// as good as those points are evenly spread.
    pub fn with_joints(mut self) -> Result<Self> {
        if let Kept::Points { joints: has @ false, .. } = &mut self.storage.kept {
            let guesses = self.frames.iter().map(|frame| guess_of(&frame.unpacked().points));
            (self.joints, *has) = (joints::follow(&guesses.collect::<Result<Vec<_>>>()?), true);
        }
        Ok(self)
    }

    /// The person's joints in each frame, if its storage has them.
    pub fn joints(&self) -> &[Joints] {
        &self.joints
    }

    /// The same clip, with a record of where its points came from.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Its fingerprint, duration and size.
    pub fn measures(&self) -> Measures {
        let Self { fingerprint, seconds, origin, .. } = *self;
        let distance = self.extent.origin(Centre::Median).into_iter().fold(0.0, f32::hypot);
        let points = self.counts().max().unwrap_or(0);
        Measures {
            fingerprint,
            seconds,
            metres: self.extent.longest_side(),
            distance,
            origin,
            points,
        }
    }

    /// How many points each of its frames has.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.frames.iter().map(PackedFrame::len)
    }

    /// The clip without its [wild points](crate::has_wild_points), if it was stored with any.
    pub fn tamed(&self) -> Result<Option<Self>> {
        // So that what one pass has kept, a second does not take.
        const LEEWAY: f32 = 2.0;
        let corners = self.frames.iter().flat_map(|f| [0, u32::MAX].map(|code| f.unpack(code)));
        if wild::is_snug(wild::bounds(corners.collect::<Vec<_>>().iter()), LEEWAY) {
            return Ok(None);
        }
        let frames: Vec<_> = self.frames.iter().map(PackedFrame::unpacked).collect();
        let Some(mut frames) = tamed(&views(&frames), LEEWAY) else { return Ok(None) };
        let mut spacing = self.spacing.clone();
        let mut filled = frames.iter().map(|frame| !frame.points.is_empty());
        spacing.middles.retain(|_| filled.next() == Some(true));
        let joints = of_filled(&self.joints, &views(&frames));
        frames.retain(|frame| !frame.points.is_empty());
        let (frames, extent, corner) = self.storage.pack(views(&frames))?;
        Ok(Some(Self { frames, joints, spacing, extent, corner, ..*self }))
    }
}

impl Storage {
    /// The second step, on a whole clip at a steady rate.
    pub fn assemble<'a>(
        &self,
        frames: impl IntoIterator<Item = &'a ThinFrame>,
        fps: f32,
    ) -> Result<PreparedClip> {
        let frames: Vec<_> = frames.into_iter().collect();
        self.assemble_timed(&frames, &Timing::steady(frames.len(), fps)?)
    }

    /// The same for frames at any times. [Wild points](crate::has_wild_points) are left out, and the
    /// clip lasts from the first frame that has any points to the last.
    pub fn assemble_timed(&self, frames: &[&ThinFrame], timing: &Timing) -> Result<PreparedClip> {
        if !timing.is_sound(frames.len()) {
            return Err(Error::Times);
        }
        let filled = timing.times.iter().zip(frames).filter(|(_, f)| !f.points().is_empty());
        let (times, filled): (Vec<f64>, Vec<&ThinFrame>) = filled.unzip();
        let timing = Timing { times, step: timing.step };
        let start = *timing.times.first().ok_or(Error::Empty { frames: frames.len() })?;
        let chain = |seed, frame: &&ThinFrame| xxh3_64_with_seed(&frame.hash.to_le_bytes(), seed);
        let fingerprint = filled.iter().fold(0, chain);

        let clouds: Vec<_> = filled.iter().map(|frame| frame.cloud()).collect();
        let tamed = tamed(&clouds, 1.0);
        let clouds = tamed.as_deref().map_or(clouds, views);
        let cleared =
            self.sensing.declutter.then(|| self.decluttered(&clouds, fingerprint)).transpose()?;
        let clouds = cleared.as_deref().map_or(clouds, views);

        let guesses: Vec<_> =
            filled.iter().filter_map(|frame| frame.guess.as_deref().copied()).collect();
        if guesses.len() != if self.has_joints() { filled.len() } else { 0 } {
            return Err(Error::OtherStorage {
                found: "other frames".into(),
                expected: self.to_string(),
            });
        }
        let joints = joints::follow(&of_filled(&guesses, &clouds));
        let left = timing.times.iter().zip(clouds).filter(|(_, cloud)| !cloud.points.is_empty());
        let (times, clouds): (Vec<f64>, Vec<_>) = left.unzip();
        let (frames, extent, corner) = self.pack(clouds)?;
        let spacing = Spacing::of(&times, timing.step, start, timing.seconds());
        let (seconds, origin) = (timing.seconds() as f32, Origin::default());
        Ok(PreparedClip {
            storage: *self,
            frames,
            joints,
            spacing,
            extent,
            corner,
            seconds,
            fingerprint,
            origin,
        })
    }

    /// A clip in which nothing moves keeps its clutter, since it needs some points.
    fn decluttered(&self, frames: &[Cloud], seed: u64) -> Result<Vec<OwnedCloud>> {
        let mut marks = clutter::moving(frames, self.sensing.channels.velocity())?;
        if !marks.iter().flatten().any(|&moving| moving) {
            marks.iter_mut().for_each(|marks| marks.fill(true));
        }
        let count = if let Kept::Points { count, .. } = self.kept { count } else { usize::MAX };
        let clear = |(frame, marks): (&Cloud, Vec<bool>)| match OwnedCloud::kept(*frame, &marks) {
            frame if frame.points.len() > count => self.reduced(frame.view(), count, seed),
            frame => Ok(frame),
        };
        frames.iter().zip(marks).map(clear).collect()
    }

    /// There is a frame, and each has a point. It also gives the origin of any cubes.
    fn pack(&self, frames: Vec<Cloud>) -> Result<(Vec<PackedFrame>, Extent, Point)> {
        let cubes = match self.kept {
            Kept::Cubes { size } => Some(cubes(&frames, size)?),
            Kept::Points { .. } => None,
        };
        let (corner, frames) =
            cubes.as_ref().map_or(([0.0; 3], frames), |(corner, cubes)| (*corner, views(cubes)));
        let points = points_of(&frames);
        let extent = Extent::of(&points);
        let stillness = match self.kept {
            Kept::Points { stillness: true, .. } => stillness(&points, &extent)?,
            _ => vec![Vec::new(); frames.len()],
        };
        let frames = frames.into_iter().zip(stillness).map(|(f, s)| PackedFrame::new(f, s));
        Ok((frames.collect(), extent, corner))
    }
}

fn of_filled<T: Copy>(each: &[T], frames: &[Cloud]) -> Vec<T> {
    each.iter()
        .zip(frames)
        .filter(|(_, frame)| !frame.points.is_empty())
        .map(|own| *own.0)
        .collect()
}

fn views(frames: &[OwnedCloud]) -> Vec<Cloud<'_>> {
    frames.iter().map(OwnedCloud::view).collect()
}

fn points_of<'a>(frames: &[Cloud<'a>]) -> Vec<&'a [Point]> {
    frames.iter().map(|frame| frame.points).collect()
}

fn tamed(frames: &[Cloud], leeway: f32) -> Option<Vec<OwnedCloud>> {
    let marks = wild::tame(&points_of(frames), leeway)?;
    Some(frames.iter().zip(marks).map(|(frame, marks)| OwnedCloud::kept(*frame, &marks)).collect())
}

/// The grid's origin, and each frame's cubes with the means of their points' values.
fn cubes(frames: &[Cloud], size: f32) -> Result<(Point, Vec<OwnedCloud>)> {
    let occupancy = Occupancy::from_corner(&points_of(frames), size)?;
    let grid = occupancy.grid();
    let centre = |&voxel: &u32| grid.centre(occupancy.cells()[voxel as usize]);
    let cloud = |(voxels, frame): (&[u32], &Cloud)| {
        let mut values = Vec::new();
        if !frame.values.is_empty() {
            // It numbers one frame's cubes in the same order: as they first appear.
            values = Occupancy::of(grid, [frame.points])?.means([(frame.points, frame.values)])?;
        }
        Ok(OwnedCloud { points: voxels.iter().map(centre).collect(), values })
    };
    Ok((grid.origin(), occupancy.frames().zip(frames).map(cloud).collect::<Result<_>>()?))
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
