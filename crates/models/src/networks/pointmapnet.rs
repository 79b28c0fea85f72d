use super::{Features, Network, encode, encoder};
use crate::Result;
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
    /// The classifier's hidden width. With 0 it has no hidden layer.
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
    maps: Vec<(&'static str, FeatureMap)>,
    channels: usize,
}

impl PointMapNetConfig {
    pub(super) fn validate(&self, input: &Recipe) -> Result<()> {
        self.encoder.validate(input.points)?;
        let mut kinds = self.maps.kinds().iter();
        Ok(kinds.try_for_each(|&(_, kind)| self.mixer.validate(kind, input.frames))?)
    }

    pub(super) fn init(&self, path: &Path, input: &Recipe) -> Result<PointMapNet> {
        let channels = self.encoder.output_width();
        let map = |&(name, kind)| {
            Ok((name, self.mixer.init(&(path / name), kind, input.frames, channels)?))
        };
        Ok(PointMapNet {
            encoder: encoder(&self.encoder, &(path / "encoder"), input.shape()[2])?,
            maps: self.maps.kinds().iter().map(map).collect::<Result<_>>()?,
            channels,
        })
    }
}

impl Network for PointMapNet {
    fn forward(&self, clips: &Tensor, mode: Mode) -> Result<Features> {
        let (batch, frames, _, _) = clips.size4()?;
        let actions = encode(&self.encoder, &clips.f_flatten(0, 1)?, mode)?;
        let actions = actions.f_unflatten(0, [batch, frames])?;
        let maps = self.maps.iter().map(|(name, map)| Ok((*name, map.forward(&actions)?)));
        Features::side_by_side(maps.collect::<Result<_>>()?)
    }

    fn width(&self) -> usize {
        self.maps.len() * self.channels
    }
}
