use crate::block::MixerBlock;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use tch::Tensor;
use tch::nn::Path;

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

/// One vector for a sequence of frame features.
#[derive(Debug)]
pub struct FeatureMap {
    kind: MapKind,
    blocks: Vec<MixerBlock>,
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

    /// Builds a map for sequences of `frames` vectors of `channels`.
    pub fn init(
        &self,
        path: &Path,
        kind: MapKind,
        frames: usize,
        channels: usize,
    ) -> Result<FeatureMap> {
        self.validate(kind, frames)?;
        let steps = frames - usize::from(kind == MapKind::Motion);
        let block =
            |number| MixerBlock::new(&(path / "blocks" / number), self, number, steps, channels);
        Ok(FeatureMap { kind, blocks: (0..self.blocks).map(block).collect::<Result<_>>()? })
    }
}

impl FeatureMap {
    /// # Shapes
    /// `sequence` is `[batch, frames, channels]`; the result is `[batch, channels]`.
    pub fn forward(&self, sequence: &Tensor) -> Result<Tensor> {
        Ok(match self.kind {
            MapKind::Appearance => self.mix(sequence.shallow_clone())?.f_max_dim(1, false)?.0,
            MapKind::Motion => {
                let energy = sequence.f_diff::<Tensor>(1, 1, None, None)?.f_abs()?;
                self.mix(energy)?.f_sum_dim_intlist(1, false, None)?
            }
        })
    }

    fn mix(&self, sequence: Tensor) -> Result<Tensor> {
        self.blocks.iter().try_fold(sequence, |sequence, block| block.forward(&sequence))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tch::{Device, nn::VarStore};

    #[test]
    fn without_a_mixer_the_maps_are_equations_1_and_6() {
        let config = MixerConfig {
            blocks: 0,
            inter_frame: InterFrame::Mlp,
            inter_frame_width: 1,
            intra_frame_width: 1,
        };
        let sequence = Tensor::from_slice(&[1f32, -5.0, 4.0, -2.0, 2.0, -3.0]).view([1, 3, 2]);
        let map = |kind| {
            let map = config.init(&VarStore::new(Device::Cpu).root(), kind, 3, 2).unwrap();
            Vec::<f32>::try_from(map.forward(&sequence).unwrap().view(-1)).unwrap()
        };
        assert_eq!(map(MapKind::Appearance), [4.0, -2.0]);
        assert_eq!(map(MapKind::Motion), [5.0, 4.0]);
        assert!(matches!(config.validate(MapKind::Motion, 1), Err(Error::TooFewFrames)));
    }
}
