use crate::{Error, Result};
use serde::{Deserialize, Serialize};

/// The sizes of a map's mixer.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct MixerConfig {
    /// Mixer blocks before the pooling. With none, a map is plain max or sum pooling.
    pub blocks: usize,
    /// How a block mixes across frames.
    pub inter_frame: InterFrame,
    /// The hidden width of the MLP across frames. A convolution has none.
    pub inter_frame_width: usize,
    /// The hidden width of the MLP within a frame.
    pub intra_frame_width: usize,
}

/// A way to mix across frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InterFrame {
    /// The paper's MLP over each channel's values in time.
    Mlp,
    /// A convolution over three frames, twice as far apart in each further block. It finds a
    /// movement wherever in the clip it is.
    Convolution,
}

/// What a map keeps of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    /// PCAM: the most prominent value of each channel over time.
    Appearance,
    /// PCMM: the total of each channel's changes from frame to frame.
    Motion,
}

impl MixerConfig {
    /// Refuses sizes that are zero or absurd, or a map that so few frames cannot give.
    pub fn validate(&self, kind: MapKind, frames: usize) -> Result<()> {
        for (key, value, low, high) in [
            ("blocks", self.blocks, 0, 16),
            ("inter_frame_width", self.inter_frame_width, 1, 16_384),
            ("intra_frame_width", self.intra_frame_width, 1, 16_384),
        ] {
            if !(low..=high).contains(&value) {
                return Err(Error::Setting { key, low, high, value });
            }
        }
        if kind == MapKind::Motion && frames < 2 { Err(Error::TooFewFrames) } else { Ok(()) }
    }
}
