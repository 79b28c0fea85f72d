//! The architectures. Each describes a clip, and one kind of head classifies the description.

mod head;
mod pointmapnet;
mod sfcnet;
mod threedv;

pub use head::Head;
pub use pointmapnet::{Maps, PointMapNetConfig};
pub use sfcnet::{Fusion, SfcNetConfig};
pub use threedv::ThreeDvConfig;

use crate::{Error, Result};
use clips::{Form, Recipe};
use pointnet2::{Encoder, EncoderConfig, Mode};
use serde::{Deserialize, Serialize};
use std::fmt::Debug;
use tch::Tensor;
use tch::nn::Path;

/// A network's kind and sizes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "architecture", rename_all = "lowercase")]
#[non_exhaustive]
pub enum NetworkConfig {
    /// Appearance and motion maps over a PointNet++ of each frame.
    PointMapNet(PointMapNetConfig),
    /// A fine and a coarse stream of voxels, fused by attention.
    SfcNet(SfcNetConfig),
    /// 3DV-PointNet++: rank-pooled voxels beside a few frames.
    #[serde(rename = "3dv")]
    ThreeDv(ThreeDvConfig),
}

/// What a network makes of a batch. Every tensor is `[batch, width]`.
#[derive(Debug)]
pub struct Features {
    /// What each map or stream gives, by name.
    pub parts: Vec<(&'static str, Tensor)>,
    /// What the classifier sees.
    pub joint: Tensor,
    /// Under attention fusion, the mean weight of each of `parts`.
    pub weights: Option<Tensor>,
}

impl Features {
    fn side_by_side(parts: Vec<(&'static str, Tensor)>) -> Result<Self> {
        let joint = Tensor::f_cat(&parts.iter().map(|part| &part.1).collect::<Vec<_>>(), 1)?;
        Ok(Self { parts, joint, weights: None })
    }
}

pub trait Network: Debug + Send {
    /// `inputs` is `[batch, clouds, points, channels]`, and finite.
    fn forward(&self, inputs: &Tensor, mode: Mode) -> Result<Features>;

    /// The width of the joint features.
    fn width(&self) -> usize;
}

impl NetworkConfig {
    pub(crate) fn validate(&self, input: &Recipe) -> Result<()> {
        check_width("head_width", self.head_width(), 0)?;
        match (self, &input.form) {
            (Self::PointMapNet(network), Form::Frames(_)) => network.validate(input),
            (Self::SfcNet(network), Form::Streams(_)) => network.validate(input),
            (Self::ThreeDv(network), Form::Ranks(_)) => network.validate(input),
            _ => Err(Error::OtherForm),
        }
    }

    pub(crate) fn init(&self, path: &Path, input: &Recipe) -> Result<Box<dyn Network>> {
        Ok(match self {
            Self::PointMapNet(network) => Box::new(network.init(path, input)?),
            Self::SfcNet(network) => Box::new(network.init(path, input)?),
            Self::ThreeDv(network) => Box::new(network.init(path, input)?),
        })
    }

    pub(crate) fn head_width(&self) -> usize {
        match self {
            Self::PointMapNet(network) => network.head_width,
            Self::SfcNet(network) => network.head_width,
            Self::ThreeDv(network) => network.head_width,
        }
    }
}

fn check_width(key: &'static str, value: usize, least: usize) -> Result<()> {
    let most = 16_384;
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(Error::Setting { key, least, most, value })
    }
}

/// An encoder for clouds whose points have `channels` values, x, y and z among them.
fn encoder(config: &EncoderConfig, path: &Path, channels: usize) -> Result<Encoder> {
    Ok(config.init(path, channels - 3)?.known_finite())
}

/// `clouds` is `[clouds, points, channels]`; the result is `[clouds, width]`.
fn encode(encoder: &Encoder, clouds: &Tensor, mode: Mode) -> Result<Tensor> {
    let points = clouds.f_narrow(2, 0, 3)?.f_contiguous()?;
    let features = (clouds.size3()?.2 > 3).then(|| clouds.f_slice(2, 3, None, 1)).transpose()?;
    Ok(encoder.forward(&points, features.as_ref(), mode)?)
}
