use crate::{Error, Model, Result};
use clips::{Clip, PreparedClip};
use ndarray::Array3;
use pointnet2::Mode;
use std::path::Path;
use tch::{Device, Kind, Tensor};

/// Labels clips.
#[derive(Debug)]
pub struct Recognizer {
    model: Model,
}

/// What a model makes of one clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction<'a> {
    /// The likeliest class.
    pub label: &'a str,
    /// Its probability.
    pub score: f32,
    /// Every class's probability, in the order of [`Model::classes`].
    pub scores: Vec<f32>,
    /// What each map or stream made of the clip, by name, and last the `joint` features.
    pub features: Vec<(&'static str, Vec<f32>)>,
    /// Under attention fusion, each stream's mean weight. They add up to 1.
    pub stream_weights: Vec<(&'static str, f32)>,
}

impl Recognizer {
    /// Takes a model that is in memory.
    pub fn new(model: Model) -> Self {
        Self { model }
    }

    /// Opens a model as [`Model::load`] does.
    pub fn open(path: impl AsRef<Path>, device: Device) -> Result<Self> {
        Model::load(path, device).map(Self::new)
    }

    /// The model that it uses.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Labels a clip in metres: x right, y down, z forward.
    pub fn predict(&self, clip: &Clip) -> Result<Prediction<'_>> {
        let clip = self.model.config().input.prepare(clip)?;
        self.model.check_unit(clip.measures().metres)?;
        self.model.predict(&clip)
    }
}

impl Model {
    /// Labels a clip that the model's recipe has already prepared.
    ///
    /// Clips go through the network one at a time, so a result never depends on other clips, not
    /// even in its rounding.
    pub fn predict(&self, clip: &PreparedClip) -> Result<Prediction<'_>> {
        let recipe = &self.config().input;
        let inputs = (0..recipe.draws).map(|draw| recipe.input(clip, draw));
        self.predict_from(&inputs.collect::<clips::Result<Vec<_>>>()?)
    }

    /// The mean over some inputs of one clip.
    pub fn predict_from(&self, inputs: &[Array3<f32>]) -> Result<Prediction<'_>> {
        let _untracked = tch::no_grad_guard();
        let mean = |rows: &Tensor| -> Result<Vec<f32>> {
            Ok(rows.f_mean_dim(0, false, Kind::Float)?.try_into()?)
        };
        let found = self.features(inputs, Mode::Eval)?;
        let scores = mean(&self.classify(&found, Mode::Eval, Ok)?.f_softmax(1, Kind::Float)?)?;
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::NotFinite);
        }
        let weights = found.weights.as_ref().map(mean).transpose()?.unwrap_or_default();
        let stream_weights = found.parts.iter().map(|part| part.0).zip(weights).collect();
        let parts = found.parts.into_iter().chain([("joint", found.joint)]);
        let features = parts.map(|(name, rows)| Ok((name, mean(&rows)?))).collect::<Result<_>>()?;
        let best = likeliest(&scores);
        let (label, score) = (&self.classes()[best], scores[best]);
        Ok(Prediction { label, score, scores, features, stream_weights })
    }
}

/// The first of the highest scores.
pub(crate) fn likeliest(scores: &[f32]) -> usize {
    (0..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best })
}
