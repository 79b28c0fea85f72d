use crate::{
    BodyMapConfig, Error, Fusion, Maps, ModelConfig, NetworkConfig, PointMapNetConfig, Result,
    SfcNetConfig, ThreeDvConfig,
};
use clips::{
    BodyForm, Centre, Fine, Form, FrameForm, Frequency, RankForm, Recipe, Scale, StreamForm,
    Thinning, Voxels,
};
use mixer::{InterFrame, MixerConfig};
use pointnet2::{EncoderConfig, Grouping, LevelConfig};

/// The preset to start with, for people before a depth camera.
pub const RECOMMENDED: &str = "bodymap";
/// The one for anything else, such as a radar's returns, hands or animals.
pub const FOR_ANY_CLOUDS: &str = "pointmap-lite";

type Preset = (&'static str, fn() -> ModelConfig);

const PRESETS: [Preset; 8] = [
    ("bodymap", bodymap),
    ("pointmap-lite", pointmap_lite),
    ("pointmapnet", pointmapnet),
    ("pointmapnet-small", pointmapnet_small),
    ("sfcnet", || for_few_clips(sfcnet())),
    ("sfcnet-small", || for_few_clips(sfcnet_of(512, small_voxel_encoder([0.245, 0.4]), 128))),
    ("3dv", || for_few_clips(three_dv())),
    ("3dv-small", || {
        for_few_clips(three_dv_of(512, [[0.245, 0.4], [0.2, 0.4]].map(small_voxel_encoder), 128))
    }),
];

impl ModelConfig {
    /// The names that [`preset`](Self::preset) knows.
    pub fn preset_names() -> Vec<&'static str> {
        PRESETS.map(|preset| preset.0).into()
    }

    /// A named model, such as `pointmap-lite`, `pointmapnet` or `sfcnet`.
    pub fn preset(name: &str) -> Result<Self> {
        let preset = PRESETS.iter().find(|preset| preset.0 == name);
        let unknown = || Error::UnknownPreset { name: name.into(), known: Self::preset_names() };
        preset.map(|preset| preset.1()).ok_or_else(unknown)
    }

    /// `sfcnet` or `3dv` as its paper has it, where the preset departs from that to suit small data
    /// sets.
    pub fn published(name: &str) -> Option<Self> {
        match name {
            "sfcnet" => Some(sfcnet()),
            "3dv" => Some(three_dv()),
            _ => None,
        }
    }
}

fn level(centroids: usize, radius: f32, neighbours: usize, widths: &[usize]) -> LevelConfig {
    LevelConfig { centroids, radius, neighbours, widths: widths.into() }
}

fn encoder(levels: &[LevelConfig], widths: &[usize]) -> EncoderConfig {
    EncoderConfig { grouping: Grouping::KnnWithin, levels: levels.into(), widths: widths.into() }
}

fn both_maps(encoder: EncoderConfig, mixer: MixerConfig, head_width: usize) -> NetworkConfig {
    NetworkConfig::PointMapNet(PointMapNetConfig { maps: Maps::Both, head_width, encoder, mixer })
}

fn mlp_mixer(inter_frame_width: usize, intra_frame_width: usize) -> MixerConfig {
    MixerConfig { blocks: 1, inter_frame: InterFrame::Mlp, inter_frame_width, intra_frame_width }
}

/// The paper's "radii" of 0.06 and 0.1 are squared distances.
fn pointmapnet() -> ModelConfig {
    let levels = [level(128, 0.245, 48, &[64, 64, 128]), level(32, 0.316, 16, &[128, 128, 256])];
    let network = both_maps(encoder(&levels, &[256, 512, 1024]), mlp_mixer(1024, 1024), 256);
    ModelConfig { input: Recipe::of_frames(24, 512), network }
}

fn pointmapnet_small() -> ModelConfig {
    let levels = [level(32, 0.245, 12, &[16, 16, 32]), level(8, 0.316, 8, &[32, 32, 64])];
    let network = both_maps(encoder(&levels, &[64, 64, 128]), mlp_mixer(64, 128), 128);
    ModelConfig { input: Recipe::of_frames(24, 128), network }
}

fn pointmap_lite() -> ModelConfig {
    let form = Form::Frames(FrameForm {
        stored_points: 512,
        thinning: Thinning::Farthest,
        focus: 10.0,
        stillness: false,
        duration: true,
        density: false,
    });
    let (scale, centre) = (Scale::Stature, Centre::Upright);
    let mixer =
        MixerConfig { blocks: 3, inter_frame: InterFrame::Convolution, ..mlp_mixer(64, 64) };
    ModelConfig {
        input: Recipe { draws: 4, scale, centre, form, ..Recipe::of_frames(24, 96) },
        network: both_maps(encoder(&[], &[32, 64, 128]), mixer, 0),
    }
}

fn bodymap() -> ModelConfig {
    let form = Form::Body(BodyForm { stored_points: 512, focus: 15.0 });
    let mixer =
        MixerConfig { blocks: 2, inter_frame: InterFrame::Convolution, ..mlp_mixer(64, 64) };
    let encoder = encoder(&[], &[32, 48, 96]);
    let points = PointMapNetConfig { maps: Maps::Both, head_width: 0, encoder, mixer };
    ModelConfig {
        input: Recipe { draws: 4, scale: Scale::Stature, form, ..Recipe::of_frames(20, 84) },
        network: NetworkConfig::BodyMap(BodyMapConfig {
            width: 96,
            blocks: 3,
            points_share: 45,
            points,
        }),
    }
}

const VOXELS: Voxels = Voxels { size: 0.035, augment_first: false };

fn sfcnet() -> ModelConfig {
    sfcnet_of(2048, voxel_encoder([0.245, 0.332]), 256)
}

fn three_dv() -> ModelConfig {
    three_dv_of(2048, [[0.245, 0.332], [0.374, 0.5]].map(voxel_encoder), 256)
}

/// What measures better on left-out training subjects of a small data set.
fn for_few_clips(mut config: ModelConfig) -> ModelConfig {
    config.input.draws = 4;
    match (&mut config.input.form, &mut config.network) {
        (Form::Streams(form), NetworkConfig::SfcNet(network)) => {
            form.voxels.augment_first = true;
            form.fine = Fine::Transient;
            form.frequency = Frequency::Clip;
            network.encoder.grouping = Grouping::BallQuery;
        }
        (Form::Ranks(form), NetworkConfig::ThreeDv(network)) => {
            form.voxels.augment_first = true;
            network.motion.grouping = Grouping::BallQuery;
            network.appearance.grouping = Grouping::BallQuery;
        }
        _ => {}
    }
    config
}

fn voxel_encoder([fine, coarse]: [f32; 2]) -> EncoderConfig {
    let levels = [level(512, fine, 64, &[64, 64, 128]), level(128, coarse, 64, &[128, 128, 256])];
    encoder(&levels, &[256, 512, 1024])
}

fn small_voxel_encoder([fine, coarse]: [f32; 2]) -> EncoderConfig {
    let levels = [level(96, fine, 16, &[32, 32, 64]), level(24, coarse, 16, &[64, 64, 128])];
    encoder(&levels, &[128, 256])
}

fn sfcnet_of(points: usize, encoder: EncoderConfig, width: usize) -> ModelConfig {
    let form = Form::Streams(StreamForm {
        threshold: 30.0 / 64.0,
        fine: Fine::Persistent,
        descriptor: true,
        frequency: Frequency::Interval,
        voxels: VOXELS,
    });
    let fusion = Fusion::Attention;
    let network = SfcNetConfig { fusion, fusion_width: width, head_width: width, encoder };
    ModelConfig {
        input: Recipe { form, ..Recipe::of_frames(64, points) },
        network: NetworkConfig::SfcNet(network),
    }
}

fn three_dv_of(points: usize, encoders: [EncoderConfig; 2], head_width: usize) -> ModelConfig {
    let form = Form::Ranks(RankForm { appearance_frames: 3, voxels: VOXELS });
    let [motion, appearance] = encoders;
    ModelConfig {
        input: Recipe { form, ..Recipe::of_frames(60, points) },
        network: NetworkConfig::ThreeDv(ThreeDvConfig { head_width, motion, appearance }),
    }
}
