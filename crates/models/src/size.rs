//! How much memory a config asks for, known before any is taken.

use crate::{Error, Fusion, Maps, ModelConfig, NetworkConfig, Result};
use mixer::InterFrame;
use pointnet2::EncoderConfig;

/// Fifty times PointMapNet's.
const MAX_WEIGHTS: u64 = 1 << 28;
/// Numbers in one tensor of one prediction: 512 MiB, and over a hundred times PointMapNet's largest.
const MAX_VALUES: u64 = 1 << 27;

#[derive(Default)]
pub struct Size {
    /// Those of the large matrices, so that a model never has fewer.
    pub weights: u64,
    /// In the largest tensor of one draw.
    values: u64,
}

impl Size {
    /// Every value of `config` is within its own range, so nothing here overflows.
    pub fn of(config: &ModelConfig, classes: usize) -> Self {
        let [clouds, points, channels] = config.input.shape();
        let mut size = Self::default();
        size.tensor([clouds, points, channels]);
        let features = match &config.network {
            NetworkConfig::PointMapNet(network) => {
                let (mixer, maps) = (&network.mixer, 1 + usize::from(network.maps == Maps::Both));
                let (width, blocks) =
                    (size.encoder(&network.encoder, clouds, points), maps * mixer.blocks);
                let (across, hidden) = match mixer.inter_frame {
                    InterFrame::Mlp => (2 * (clouds - 1), mixer.inter_frame_width),
                    InterFrame::Convolution => (3 * width, width),
                };
                size.matrices([blocks, across, hidden]);
                size.matrices([2 * blocks, width, mixer.intra_frame_width]);
                size.tensor([blocks.min(1), width, hidden]);
                maps * width
            }
            NetworkConfig::SfcNet(network) => {
                let alone = matches!(network.fusion, Fusion::Fine | Fusion::Coarse);
                let (streams, narrow) = (2 - usize::from(alone), network.fusion_width);
                let scorers = if network.fusion == Fusion::Attention { 2 * streams } else { 0 };
                let widths = (0..streams).map(|_| size.encoder(&network.encoder, 1, points));
                let width = widths.fold(0, usize::max);
                size.matrices([streams + 1, width, narrow]);
                size.matrices([scorers, narrow, narrow]);
                width
            }
            NetworkConfig::ThreeDv(network) => {
                size.encoder(&network.motion, 1, points)
                    + (clouds - 1) * size.encoder(&network.appearance, clouds - 1, points)
            }
        };
        let hidden = config.network.head_width();
        size.matrices([1, features, hidden]);
        size.matrices([1, if hidden == 0 { features } else { hidden }, classes]);
        size
    }

    pub fn check(&self, draws: usize) -> Result<()> {
        let limits = [
            ("weights", self.weights, MAX_WEIGHTS),
            ("numbers in one tensor", self.values * draws as u64, MAX_VALUES),
        ];
        let past = limits.into_iter().find(|(_, needed, most)| needed > most);
        past.map_or(Ok(()), |(what, needed, most)| Err(Error::TooLarge { what, needed, most }))
    }

    /// How many inputs a batch may have, if no tensor is to hold more than `values`.
    pub fn inputs_within(&self, values: u64) -> usize {
        (values / self.values.max(1)) as usize
    }

    /// Returns its output's width.
    fn encoder(&mut self, encoder: &EncoderConfig, clouds: usize, mut points: usize) -> usize {
        let levels = encoder.levels.iter().map(|l| (l.centroids, l.neighbours, &l.widths));
        let mut inputs = 0;
        for (groups, neighbours, widths) in levels.chain([(1, 0, &encoder.widths)]) {
            // A neighbour is a 64-bit index and a distance.
            self.tensor([clouds, groups, 3 * neighbours]);
            self.tensor([clouds, points, widths[0]]);
            for &width in widths {
                self.matrices([1, inputs, width]);
                self.tensor([1, if neighbours == 0 { points } else { neighbours }, width]);
                inputs = width;
            }
            self.tensor([clouds, groups, inputs]);
            points = groups;
        }
        inputs
    }

    fn matrices(&mut self, shape: [usize; 3]) {
        self.weights += shape.map(|size| size as u64).iter().product::<u64>();
    }

    fn tensor(&mut self, shape: [usize; 3]) {
        self.values = self.values.max(shape.map(|size| size as u64).iter().product());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Device, Model};

    #[test]
    fn it_counts_nearly_all_weights_and_never_more() {
        for name in ModelConfig::preset_names() {
            let config = ModelConfig::preset(name).unwrap();
            let counted = Size::of(&config, 2).weights as f64;
            let model = Model::new(config, vec!["a".into(), "b".into()], 0, Device::Cpu).unwrap();
            let real: usize = model.parameters().values().map(|tensor| tensor.numel()).sum();
            assert!((0.9..=1.0).contains(&(counted / real as f64)), "{name}: {counted} of {real}");
        }
    }
}
