use crate::{Error, Maps, ModelConfig, NetworkConfig, PointMapNetConfig, Result};
use clips::Recipe;
use mixer::MixerConfig;
use pointnet2::{EncoderConfig, Grouping, LevelConfig};

type Preset = (&'static str, fn() -> ModelConfig);

const PRESETS: [Preset; 2] =
    [("pointmapnet", pointmapnet), ("pointmapnet-small", pointmapnet_small)];

impl ModelConfig {
    /// A named model: `pointmapnet` or `pointmapnet-small`.
    pub fn preset(name: &str) -> Result<Self> {
        PRESETS.iter().find(|preset| preset.0 == name).map(|preset| preset.1()).ok_or_else(|| {
            Error::UnknownPreset { name: name.into(), known: PRESETS.map(|preset| preset.0).into() }
        })
    }
}

fn level(centroids: usize, radius: f32, neighbours: usize, widths: &[usize]) -> LevelConfig {
    LevelConfig { centroids, radius, neighbours, widths: widths.into() }
}

fn encoder(levels: &[LevelConfig], widths: &[usize]) -> EncoderConfig {
    EncoderConfig { grouping: Grouping::KnnWithin, levels: levels.into(), widths: widths.into() }
}

/// The paper's "radii" of 0.06 and 0.1 are squared distances.
fn pointmapnet() -> ModelConfig {
    let levels = [level(128, 0.245, 48, &[64, 64, 128]), level(32, 0.316, 16, &[128, 128, 256])];
    ModelConfig {
        input: Recipe { frames: 24, points: 512, stored_points: 512 },
        network: NetworkConfig::PointMapNet(PointMapNetConfig {
            maps: Maps::Both,
            head_width: 256,
            encoder: encoder(&levels, &[256, 512, 1024]),
            mixer: MixerConfig { blocks: 1, inter_frame_width: 1024, intra_frame_width: 1024 },
        }),
    }
}

fn pointmapnet_small() -> ModelConfig {
    let levels = [level(32, 0.245, 12, &[16, 16, 32]), level(8, 0.316, 8, &[32, 32, 64])];
    ModelConfig {
        input: Recipe { frames: 24, points: 128, stored_points: 512 },
        network: NetworkConfig::PointMapNet(PointMapNetConfig {
            maps: Maps::Both,
            head_width: 128,
            encoder: encoder(&levels, &[64, 64, 128]),
            mixer: MixerConfig { blocks: 1, inter_frame_width: 64, intra_frame_width: 128 },
        }),
    }
}
