use crate::dense::{Dense, Filled};
use crate::grid::{BLOCK, key_of_cell};
use crate::numbering::Numbering;
use crate::{Cell, Grid, Interval, Point, Result};
use rayon::prelude::*;
use std::ops::Range;

/// Which voxels each frame of a sequence occupies. Only those that ever are take any memory.
#[derive(Clone, Debug)]
pub struct Occupancy {
    grid: Grid,
    numbering: Numbering,
    /// The frames' voxels, as places in `cells`.
    occupied: Vec<u32>,
    frames: Vec<Range<usize>>,
}

/// Slots in the table of cells that a frame has lately been seen in.
const RECENT: usize = 4096;

impl Occupancy {
    /// Of cubes of edge `size`, from the minimum corner of all the frames.
    ///
    /// Frames are spread over threads.
    pub fn from_corner(frames: &[impl AsRef<[Point]> + Sync], size: f32) -> Result<Self> {
        let filled = frames.par_iter().map(AsRef::as_ref).filter(|frame| !frame.is_empty());
        let corners: Vec<_> =
            filled.map(|frame| Ok(Grid::from_corner(frame, size)?.origin())).collect();
        let grid = Grid::from_corner(&corners.into_iter().collect::<Result<Vec<_>>>()?, size)?;
        let share = frames.len().div_ceil(rayon::current_num_threads()).max(1);
        let parts: Vec<_> = frames.par_chunks(share).map(|part| Self::of(grid, part)).collect();
        let mut parts = parts.into_iter();
        let first = parts.next().unwrap_or_else(|| Self::of(grid, frames))?;
        parts.try_fold(first, |whole, part| Ok(whole.followed_by(part?)))
    }

    /// Voxelises each frame.
    pub fn of(grid: Grid, frames: impl IntoIterator<Item: AsRef<[Point]>>) -> Result<Self> {
        let (mut numbering, mut occupied, mut spans) = (Numbering::default(), vec![], vec![]);
        let mut last_seen = Vec::new();
        for (number, frame) in (1u32..).zip(frames) {
            let (start, keys) = (occupied.len(), sift(grid, frame.as_ref())?);
            let mut end = start;
            occupied.resize(start + keys.len(), 0);
            last_seen.resize(last_seen.len().max(numbering.cells.len() + keys.len()), 0);
            for key in keys {
                let voxel = numbering.number(key);
                occupied[end] = voxel;
                end += usize::from(
                    std::mem::replace(&mut last_seen[voxel as usize], number) != number,
                );
            }
            occupied.truncate(end);
            spans.push(start..end);
        }
        Ok(Self { grid, numbering, occupied, frames: spans })
    }

    /// The same for frames whose points are packed or yet to be moved: each is its items, and a
    /// function that gives an item's point. All must lie between the two `corners`.
    ///
    /// For something of a person's size this is several times quicker. A point on a voxel's face
    /// may be rounded to its other side.
    pub fn of_placed<'a, T: Copy + 'a>(
        grid: Grid,
        corners: [Point; 2],
        frames: impl IntoIterator<Item = (&'a [T], impl Fn(T) -> Point)>,
    ) -> Result<Self> {
        let Some(mut dense) = Dense::between(grid, corners) else {
            let frames = frames.into_iter();
            return Self::of(
                grid,
                frames.map(|(items, place)| Vec::from_iter(items.iter().copied().map(place))),
            );
        };
        let Filled { cells, occupied, frames } = dense.fill(grid, frames);
        Ok(Self { grid, numbering: Numbering::of_box(dense, cells), occupied, frames })
    }

    fn followed_by(mut self, later: Self) -> Self {
        let numbers: Vec<_> = later
            .numbering
            .cells
            .iter()
            .map(|&cell| self.numbering.number(key_of_cell(cell)))
            .collect();
        let offset = self.occupied.len();
        self.occupied.extend(later.occupied.iter().map(|&voxel| numbers[voxel as usize]));
        self.frames.extend(later.frames.iter().map(|span| offset + span.start..offset + span.end));
        self
    }

    /// Plays each frame as many times in a row as `counts` says, which must be at least once.
    pub fn repeat_frames(&mut self, counts: impl IntoIterator<Item = usize>) {
        let counts = counts.into_iter().chain(std::iter::repeat(1));
        let frames = self.frames.iter().zip(counts);
        self.frames = frames.flat_map(|(span, count)| vec![span.clone(); count.max(1)]).collect();
    }

    /// The grid that it was made in.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Every voxel that is ever occupied, in the order of first appearance.
    pub fn cells(&self) -> &[Cell] {
        &self.numbering.cells
    }

    /// Each frame's voxels, as places in [`cells`](Self::cells).
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.frames.iter().map(|span| &self.occupied[span.clone()])
    }

    /// The place in [`cells`](Self::cells) of each point's voxel, if that is ever occupied.
    pub fn locate(&self, points: &[Point]) -> Result<Vec<Option<u32>>> {
        let mut places = Vec::with_capacity(points.len());
        let find = |&key: &u64| self.numbering.find(key);
        self.grid.for_each_block(points, |keys| places.extend(keys.iter().map(find)))?;
        Ok(places)
    }

    /// For each of [`cells`](Self::cells) in turn, the means of the values of the points in it, or
    /// zeros. Each cloud is its points, and as many values for each of them as in the others.
    pub fn means<'a>(
        &self,
        clouds: impl IntoIterator<Item = (&'a [Point], &'a [f32])>,
    ) -> Result<Vec<f32>> {
        let (mut means, mut counts) = (Vec::new(), vec![0.0; self.cells().len()]);
        for (points, values) in clouds {
            let Some(each @ 1..) = values.len().checked_div(points.len()) else { continue };
            means.resize(counts.len() * each, 0.0);
            for (voxel, values) in self.locate(points)?.into_iter().zip(values.chunks(each)) {
                let Some(voxel) = voxel.map(|voxel| voxel as usize) else { continue };
                counts[voxel] += 1.0;
                for (mean, value) in means[voxel * each..][..each].iter_mut().zip(values) {
                    *mean += value / counts[voxel] - *mean / counts[voxel];
                }
            }
        }
        Ok(means)
    }

    /// When and how often each of [`cells`](Self::cells) is occupied.
    pub fn intervals(&self) -> Vec<Interval> {
        let frames = self.frames.len() as u32;
        let never = Interval { start: frames, end: 0, occupied: 0, frames };
        let mut intervals = vec![never; self.cells().len()];
        let mut start = 0;
        for repeats in self.frames.chunk_by(|a, b| a == b) {
            let count = repeats.len() as u32;
            for &voxel in &self.occupied[repeats[0].clone()] {
                let interval = &mut intervals[voxel as usize];
                interval.start = interval.start.min(start);
                interval.end = start + count;
                interval.occupied += count;
            }
            start += count;
        }
        intervals
    }

    /// Rank pooling over a window of n frames: for each of [`cells`](Self::cells), the sum of
    /// 2i − n + 1 over the frames i that occupy it. Late voxels are positive, early ones negative.
    pub fn rank_pool(&self, window: Range<usize>) -> Vec<f32> {
        let frames = self.frames().take(window.end).skip(window.start);
        let (mut sums, count) = (vec![0i64; self.cells().len()], frames.len() as i64);
        for (rank, voxels) in (0..).zip(frames) {
            voxels.iter().for_each(|&voxel| sums[voxel as usize] += 2 * rank - count + 1);
        }
        sums.into_iter().map(|sum| sum as f32).collect()
    }
}

/// A frame's cells in order. Most points repeat one, and nearly all of those are dropped here
/// without a branch.
fn sift(grid: Grid, frame: &[Point]) -> Result<Vec<u64>> {
    let (mut sifted, mut recent) =
        (Vec::with_capacity(frame.len().min(RECENT)), [u64::MAX; RECENT]);
    grid.for_each_block(frame, |keys| {
        let (mut fresh, mut count) = ([0; BLOCK], 0);
        for &key in keys {
            let slot = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2());
            fresh[count % BLOCK] = key;
            count += usize::from(std::mem::replace(&mut recent[slot as usize], key) != key);
        }
        sifted.extend_from_slice(&fresh[..count]);
    })?;
    Ok(sifted)
}
