use super::{Features, Network, encode, encoder};
use crate::Result;
use clips::Recipe;
use pointnet2::{Encoder, EncoderConfig, Mode};
use serde::{Deserialize, Serialize};
use tch::Tensor;
use tch::nn::Path;

/// 3DV-PointNet++'s sizes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ThreeDvConfig {
    /// The classifier's hidden width.
    pub head_width: usize,
    /// The encoder of the rank-pooled voxels.
    pub motion: EncoderConfig,
    /// The one encoder that all appearance frames go through.
    pub appearance: EncoderConfig,
}

#[derive(Debug)]
pub struct ThreeDv {
    motion: Encoder,
    appearance: Encoder,
    width: usize,
}

impl ThreeDvConfig {
    pub(super) fn validate(&self, input: &Recipe) -> Result<()> {
        self.motion.validate(input.points)?;
        Ok(self.appearance.validate(input.points)?)
    }

    pub(super) fn init(&self, path: &Path, input: &Recipe) -> Result<ThreeDv> {
        let [clouds, _, channels] = input.shape();
        Ok(ThreeDv {
            motion: encoder(&self.motion, &(path / "motion"), channels)?,
            appearance: encoder(&self.appearance, &(path / "appearance"), 3)?,
            width: self.motion.output_width() + (clouds - 1) * self.appearance.output_width(),
        })
    }
}

impl Network for ThreeDv {
    fn forward(&self, inputs: &Tensor, mode: Mode) -> Result<Features> {
        let motion = encode(&self.motion, &inputs.f_select(1, 0)?, mode)?;
        let frames = inputs.f_slice(1, 1, None, 1)?.f_narrow(3, 0, 3)?.f_flatten(0, 1)?;
        let appearance =
            encode(&self.appearance, &frames, mode)?.f_reshape([inputs.size4()?.0, -1])?;
        Features::side_by_side(vec![("motion", motion), ("appearance", appearance)])
    }

    fn width(&self) -> usize {
        self.width
    }
}
