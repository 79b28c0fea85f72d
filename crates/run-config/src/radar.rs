//! `pointmap-lite` for a radar, whose frames are a few returns each.

use crate::RunConfig;
use crate::presets::AUGMENTATION;
use clips::{Augmentation, Centre, Form, Scale};
use datasets::recordings::Sensor;
use models::NetworkConfig;

/// Inputs that a run draws, as far as the limits on its epochs allow.
const DRAWS: usize = 80_000;

/// People differ much in how many returns they give, and how strong.
pub const OF_RADAR: Augmentation = Augmentation {
    trim: 0.08,
    time_warp: 0.25,
    pace: 0.3,
    yaw: 0.2,
    pitch: 0.08,
    roll: 0.05,
    scale: 0.25,
    shift: 0.05,
    reach: 0.0,
    jitter: 0.0,
    strays: 0.001,
    dropout: 0.6,
    gain: 1.0,
    ..AUGMENTATION
};

/// A few clips show only one room and one setting of the radar, which the model would learn instead.
const OF_FEW_CLIPS: Augmentation =
    Augmentation { strays: 0.1, dropout: 0.85, gain: 0.3, mute: 0.75, ..OF_RADAR };
const FEW_CLIPS: usize = 300;

impl RunConfig {
    pub(crate) fn suit_to_radar(&mut self, sensor: &Sensor, clips: usize) {
        let Self { input, network, training, augmentation } = self;
        input.points = sensor.points.next_multiple_of(16).clamp(16, 32);
        input.frames = (sensor.frames / 4 * 4).clamp(16, 32);
        (input.scale, input.centre) = (Scale::Metres, Centre::Median);
        if let (Form::Frames(form), NetworkConfig::PointMapNet(network)) =
            (&mut input.form, network)
        {
            (form.focus, form.density) = (0.0, true);
            network.encoder.widths = vec![32, 64, 96];
        }
        training.epochs = (DRAWS / clips.max(1)).clamp(30, 200);
        training.batch = if clips < 1000 { 16 } else { 32 };
        *augmentation = if clips < FEW_CLIPS { OF_FEW_CLIPS } else { OF_RADAR };
    }
}
