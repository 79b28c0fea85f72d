use crate::error::check_setting;
use crate::packed::PackedFrame;
use crate::take::Take;
use crate::wild::bounds;
use crate::{Kept, Result};
use serde::{Deserialize, Serialize};
use voxel::{Grid, Occupancy};

/// How a clip is voxelised.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Voxels {
    /// A voxel's edge, in metres.
    pub size: f32,
    /// Whether training turns and scales the points before they are voxelised, or the voxels after.
    pub augment_first: bool,
}

/// The voxels of one input.
pub(super) struct Voxelised {
    pub occupancy: Occupancy,
    /// Each one's means of the sensor's channels.
    values: Vec<f32>,
}

impl Voxels {
    pub(super) fn validate(&self) -> Result<()> {
        check_setting("voxels.size", self.size, 0.002..=1.0)
    }

    /// Cubes of half the edge nest in the voxels, so they give the same ones as all the points
    /// would. They are also fine enough to be turned first.
    pub(super) fn kept(&self) -> Kept {
        Kept::Cubes { size: self.size / 2.0 }
    }

    /// The occupancy of one frame from each of `segments`, in the input's units.
    pub(super) fn voxelise(&self, take: &mut Take, segments: usize) -> Result<Voxelised> {
        let grid = Grid::new(take.normalise(take.clip.corner), self.size / take.unit)?;
        let frames = take.frames(segments);
        let runs = || frames.chunk_by(|a, b| std::ptr::eq(*a, *b));
        let placed: Vec<_> = runs()
            .map(|run| (&run[0].codes[..], take.placement(run[0], self.augment_first)))
            .collect();
        let boxes = placed.iter().flat_map(|(_, place)| PackedFrame::CORNERS.map(place));
        let corners = bounds(boxes.collect::<Vec<_>>().iter());
        let with_values = runs().zip(&placed).filter(|(run, _)| !run[0].values.is_empty());
        let clouds: Vec<(Vec<_>, _)> = with_values
            .map(|(run, (codes, place))| {
                (codes.iter().copied().map(place).collect(), &run[0].values[..])
            })
            .collect();
        let mut occupancy = Occupancy::of_placed(grid, corners, placed)?;
        occupancy.repeat_frames(runs().map(<[_]>::len));
        let values =
            occupancy.means(clouds.iter().map(|(points, values)| (&points[..], *values)))?;
        Ok(Voxelised { occupancy, values })
    }

    /// Writes a cloud of random voxels among `wanted`, or among all if that is none. Each is its
    /// position, its `features`, and the sensor's channels.
    pub(super) fn write_cloud<Features: IntoIterator<Item = f32>>(
        &self,
        take: &mut Take,
        Voxelised { occupancy, values: means }: &Voxelised,
        wanted: impl Fn(usize) -> bool,
        features: impl Fn(usize) -> Features,
        values: &mut Vec<f32>,
    ) {
        let all = 0..occupancy.cells().len();
        let mut voxels: Vec<_> = all.clone().filter(|&voxel| wanted(voxel)).collect();
        if voxels.is_empty() {
            voxels.extend(all);
        }
        for voxel in take.picks(voxels.len()).map(|pick| voxels[pick]) {
            let centre = occupancy.grid().centre(occupancy.cells()[voxel]);
            values.extend(match self.augment_first {
                true => take.disturb(centre),
                false => take.deform(centre, 1.0),
            });
            values.extend(features(voxel));
            take.write_channels(means, voxel, values);
        }
    }
}
