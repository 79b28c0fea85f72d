use super::Voxels;
use crate::Result;
use crate::error::check_setting;
use crate::take::Take;
use serde::{Deserialize, Serialize};

/// The whole clip and four overlapping stretches of it, in fifths.
const WINDOWS: [[usize; 2]; 5] = [[0, 5], [0, 2], [1, 3], [2, 4], [3, 5]];

/// 3DV's clouds: the voxels that rank pooling finds moving, then frames that show the appearance.
/// The frames' extra channels are zero. A short clip is pooled as it is, without repeats.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RankForm {
    /// The clip is cut into this many segments, and each gives one frame.
    pub appearance_frames: usize,
    /// The grid.
    pub voxels: Voxels,
}

impl RankForm {
    /// Those of its input, before any of the sensor's.
    pub const CHANNELS: usize = 3 + WINDOWS.len();

    pub(super) fn validate(&self) -> Result<()> {
        check_setting("appearance_frames", self.appearance_frames, 1..=64)?;
        self.voxels.validate()
    }

    pub(super) fn write(&self, take: &mut Take, values: &mut Vec<f32>) -> Result<()> {
        let frames = take.recipe.frames.min(take.clip.frames.len());
        let voxels = self.voxels.voxelise(take, frames)?;
        let channels = WINDOWS.map(|[from, to]| {
            let ranks = voxels.occupancy.rank_pool(from * frames / 5..to * frames / 5);
            let largest = ranks.iter().fold(1.0, |largest: f32, rank| largest.max(rank.abs()));
            ranks.into_iter().map(|rank| 0.5 * rank / largest).collect::<Vec<_>>()
        });
        let features = |voxel: usize| channels.each_ref().map(|channel| channel[voxel]);
        let moves = |voxel: usize| features(voxel) != [0.0; WINDOWS.len()];
        self.voxels.write_cloud(take, &voxels, moves, features, values);

        for frame in take.frames(self.appearance_frames) {
            for index in take.picks(frame.len()) {
                values.extend(take.point(frame, index));
                values.extend([0.0; WINDOWS.len()]);
                take.write_channels(&frame.values, index, values);
            }
        }
        Ok(())
    }
}
