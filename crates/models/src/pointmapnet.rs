use crate::Result;
use crate::head::Head;
use clips::Recipe;
use mixer::{FeatureMap, MapKind, MixerConfig};
use pointnet2::{Encoder, EncoderConfig, Mode};
use serde::{Deserialize, Serialize};
use tch::Tensor;
use tch::nn::Path;

/// PointMapNet's sizes, and which of its parts are there.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct PointMapNetConfig {
    /// Which maps the classifier sees.
    pub maps: Maps,
    /// The classifier's hidden width.
    pub head_width: usize,
    /// Turns each frame into a "virtual action frame".
    pub encoder: EncoderConfig,
    /// Each map has its own mixer of these sizes.
    pub mixer: MixerConfig,
}

/// A choice of PointMapNet's two maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Maps {
    /// The whole model.
    Both,
    /// PCAM only.
    Appearance,
    /// PCMM only.
    Motion,
}

impl Maps {
    fn kinds(self) -> &'static [(&'static str, MapKind)] {
        let both = &[("appearance", MapKind::Appearance), ("motion", MapKind::Motion)];
        match self {
            Self::Both => both,
            Self::Appearance => &both[..1],
            Self::Motion => &both[1..],
        }
    }
}

#[derive(Debug)]
pub struct PointMapNet {
    encoder: Encoder,
    maps: Vec<FeatureMap>,
    head: Head,
}

impl PointMapNetConfig {
    pub(crate) fn validate(&self, input: &Recipe) -> Result<()> {
        self.encoder.validate(input.points)?;
        self.maps
            .kinds()
            .iter()
            .try_for_each(|&(_, kind)| self.mixer.validate(kind, input.frames))?;
        Head::validate(self.head_width)
    }

    pub(crate) fn init(&self, path: &Path, input: &Recipe, classes: usize) -> Result<PointMapNet> {
        let (kinds, channels) = (self.maps.kinds(), self.encoder.output_width());
        let map = |&(name, kind)| self.mixer.init(&(path / name), kind, input.frames, channels);
        Ok(PointMapNet {
            encoder: self.encoder.init(&(path / "encoder"), 0)?,
            maps: kinds.iter().map(map).collect::<mixer::Result<_>>()?,
            head: Head::new(&(path / "head"), kinds.len() * channels, self.head_width, classes)?,
        })
    }
}

impl PointMapNet {
    /// # Shapes
    /// `clips` is `[batch, frames, points, 3]`; the result is `[batch, classes]`.
    pub fn forward(&self, clips: &Tensor, mode: Mode) -> Result<Tensor> {
        let (batch, frames, _, _) = clips.size4()?;
        let actions = self.encoder.forward(&clips.f_flatten(0, 1)?, None, mode)?;
        let actions = actions.f_unflatten(0, [batch, frames])?;
        let maps = self.maps.iter().map(|map| map.forward(&actions));
        self.head.forward(&Tensor::f_cat(&maps.collect::<mixer::Result<Vec<_>>>()?, 1)?, mode)
    }
}
