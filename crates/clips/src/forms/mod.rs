//! The kinds of input that the models take.

mod body;
mod frames;
mod ranks;
mod streams;
mod voxels;

pub use body::BodyForm;
pub use frames::FrameForm;
pub use ranks::RankForm;
pub use streams::{Fine, Frequency, StreamForm};
pub use voxels::Voxels;

use crate::take::Take;
use crate::{Augmentation, Kept, Result};
use ndarray::Array3;
use serde::{Deserialize, Serialize};

/// What the clouds of an input are.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    /// One cloud a frame, for PointMapNet.
    Frames(FrameForm),
    /// SFCNet's fine stream, then its coarse one.
    Streams(StreamForm),
    /// 3DV's cloud of rank-pooled voxels, then a few frames.
    Ranks(RankForm),
    /// Joints and points for each frame.
    Body(BodyForm),
}

impl Form {
    pub(crate) fn validate(&self, points: usize) -> Result<()> {
        match self {
            Self::Frames(form) => form.validate(points),
            Self::Body(form) => form.validate(points),
            Self::Streams(form) => form.validate(),
            Self::Ranks(form) => form.validate(),
        }
    }

    pub(crate) fn clouds_and_channels(&self, frames: usize) -> (usize, usize) {
        match self {
            Self::Frames(form) => (frames, form.channels()),
            Self::Body(_) => (frames, BodyForm::CHANNELS),
            Self::Streams(form) => (2, form.channels()),
            Self::Ranks(form) => (1 + form.appearance_frames, RankForm::CHANNELS),
        }
    }

    pub(crate) fn kept(&self) -> Kept {
        match self {
            Self::Frames(form) => form.kept(),
            Self::Body(form) => form.kept(),
            Self::Streams(StreamForm { voxels, .. }) | Self::Ranks(RankForm { voxels, .. }) => {
                voxels.kept()
            }
        }
    }

    pub(crate) fn input(
        &self,
        take: &mut Take,
        augmentation: &Augmentation,
    ) -> Result<Array3<f32>> {
        let shape = take.recipe.shape();
        let mut values = Vec::with_capacity(shape.iter().product());
        match self {
            Self::Frames(form) => form.write(take, &mut values),
            Self::Body(form) => form.write(take, augmentation, &mut values)?,
            Self::Streams(form) => form.write(take, &mut values)?,
            Self::Ranks(form) => form.write(take, &mut values)?,
        }
        Ok(Array3::from_shape_vec(shape, values).expect("each form fills its own shape"))
    }
}
