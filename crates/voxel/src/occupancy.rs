use crate::grid::BLOCK;
use crate::numbering::Numbering;
use crate::{Cell, Grid, Interval, Point, Result};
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
const RECENT: usize = 2048;

impl Occupancy {
    /// Of cubes of edge `size`, from the minimum corner of all the frames.
    pub fn from_corner(frames: &[impl AsRef<[Point]>], size: f32) -> Result<Self> {
        let filled = frames.iter().map(AsRef::as_ref).filter(|frame| !frame.is_empty());
        let corners = filled.map(|frame| Ok(Grid::from_corner(frame, size)?.origin()));
        Self::of(Grid::from_corner(&corners.collect::<Result<Vec<_>>>()?, size)?, frames)
    }

    /// Voxelises each frame.
    pub fn of(grid: Grid, frames: impl IntoIterator<Item: AsRef<[Point]>>) -> Result<Self> {
        let (mut numbering, mut occupied, mut spans) = (Numbering::default(), vec![], vec![]);
        let mut last_seen = Vec::new();
        for (number, frame) in frames.into_iter().enumerate() {
            let (start, mut recent) = (occupied.len(), [u64::MAX; RECENT]);
            grid.for_each_block(frame.as_ref(), |keys| {
                // Most points repeat a cell of their frame. They are sifted out without a branch.
                let (mut fresh, mut count) = ([0; BLOCK], 0);
                for &key in keys {
                    let slot = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2());
                    fresh[count % BLOCK] = key;
                    count += usize::from(std::mem::replace(&mut recent[slot as usize], key) != key);
                }
                for &key in &fresh[..count] {
                    let voxel = numbering.number(key);
                    if voxel as usize == last_seen.len() {
                        last_seen.push(usize::MAX);
                    }
                    if std::mem::replace(&mut last_seen[voxel as usize], number) != number {
                        occupied.push(voxel);
                    }
                }
            })?;
            spans.push(start..occupied.len());
        }
        Ok(Self { grid, numbering, occupied, frames: spans })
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

    /// When and how often each of [`cells`](Self::cells) is occupied.
    pub fn intervals(&self) -> Vec<Interval> {
        let frames = self.frames.len() as u32;
        let never = Interval { start: frames, end: 0, occupied: 0, frames };
        let mut intervals = vec![never; self.cells().len()];
        for (frame, voxels) in (0..).zip(self.frames()) {
            for &voxel in voxels {
                let interval = &mut intervals[voxel as usize];
                interval.start = interval.start.min(frame);
                interval.end = frame + 1;
                interval.occupied += 1;
            }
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
