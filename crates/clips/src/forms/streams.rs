use super::Voxels;
use crate::Result;
use crate::error::check_setting;
use crate::take::Take;
use serde::{Deserialize, Serialize};
use voxel::Interval;

/// SFCNet's two clouds of voxels: the key parts, then all.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct StreamForm {
    /// The paper's θ, as a share of the frames.
    pub threshold: f32,
    /// Which side of it the fine stream takes. If no voxel is there, it takes all.
    pub fine: Fine,
    /// Adds each voxel's interval-frequency descriptor, as three channels.
    pub descriptor: bool,
    /// What the descriptor's frequency is a share of.
    #[serde(default)]
    pub frequency: Frequency,
    /// The grid.
    pub voxels: Voxels,
}

/// Which voxels are the key parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fine {
    /// Those occupied at least as often as the threshold, as in the paper's equation 5.
    Persistent,
    /// The others.
    Transient,
}

/// What the frames that occupy a voxel are counted against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Frequency {
    /// Those from its start to its end, as in the paper's section 3.4.
    #[default]
    Interval,
    /// All, so that it rises with the count, as in section 4.3.
    Clip,
}

impl StreamForm {
    pub(super) fn validate(&self) -> Result<()> {
        check_setting("threshold", self.threshold, 0.0..=1.0)?;
        self.voxels.validate()
    }

    pub(super) fn channels(&self) -> usize {
        if self.descriptor { 6 } else { 3 }
    }

    pub(super) fn write(&self, take: &mut Take, values: &mut Vec<f32>) -> Result<()> {
        let voxels = self.voxels.voxelise(take, take.recipe.frames)?;
        let intervals = voxels.occupancy.intervals();
        let features = |voxel: usize| {
            let [start, end, frequency] = intervals[voxel].descriptor();
            let frequency = match self.frequency {
                Frequency::Interval => frequency,
                Frequency::Clip => intervals[voxel].share(),
            };
            [start, end, frequency].into_iter().take(self.channels() - 3)
        };
        self.voxels.write_cloud(take, &voxels, |v| self.is_fine(&intervals[v]), features, values);
        self.voxels.write_cloud(take, &voxels, |_| true, features, values);
        Ok(())
    }

    pub(crate) fn lacks_key_voxels(&self, take: &mut Take) -> Result<bool> {
        let intervals = self.voxels.voxelise(take, take.recipe.frames)?.occupancy.intervals();
        Ok(!intervals.iter().any(|interval| self.is_fine(interval)))
    }

    fn is_fine(&self, interval: &Interval) -> bool {
        interval.is_key(self.threshold) == (self.fine == Fine::Persistent)
    }
}
