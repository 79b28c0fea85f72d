use crate::{Error, Model, Result, upload};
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
    pub fn predict(&self, clip: &PreparedClip) -> Result<Prediction<'_>> {
        self.predict_from(&self.config().input.inputs(clip)?)
    }

    /// The mean over some inputs of one clip.
    pub fn predict_from(&self, inputs: &[Array3<f32>]) -> Result<Prediction<'_>> {
        let batch = self.config().batch(inputs, self.device())?;
        self.predict_all(&batch, inputs.len())?.pop().ok_or(Error::NotFinite)
    }

    /// Labels the clips of a [batch](crate::ModelConfig::batch) that has `draws` inputs of each in
    /// turn. The other clips affect a result only in its rounding.
    pub fn predict_all(&self, batch: &Tensor, draws: usize) -> Result<Vec<Prediction<'_>>> {
        let _untracked = tch::no_grad_guard();
        let found = self.features_of(&upload(batch, self.device())?, Mode::Eval)?;
        let scores = self.classify(&found, Mode::Eval, Ok)?.f_softmax(1, Kind::Float)?;
        let parts = found.parts.iter().map(|(name, rows)| (*name, rows));
        let features: Vec<_> = parts.chain([("joint", &found.joint)]).collect();

        // As one table, so that a GPU is waited for once.
        let columns = features.iter().map(|part| part.1).chain(&found.weights);
        let table = Tensor::f_cat(&[&scores].into_iter().chain(columns).collect::<Vec<_>>(), 1)?;
        let means = table.f_unflatten(0, [-1, draws as i64])?.f_mean_dim(1, false, Kind::Float)?;
        let values: Vec<f32> = means.f_view(-1)?.try_into()?;

        let prediction = |mut row: &[f32]| {
            let mut next = |like: &Tensor| -> Result<Vec<f32>> {
                Ok(row.split_off(..like.size2()?.1 as usize).unwrap_or_default().into())
            };
            let scores = next(&scores)?;
            if !scores.iter().all(|score| score.is_finite()) {
                return Err(Error::NotFinite);
            }
            let features = features.iter().map(|(name, rows)| Ok((*name, next(rows)?)));
            let features = features.collect::<Result<_>>()?;
            let stream_weights = found.parts.iter().map(|part| part.0).zip(row.to_vec()).collect();
            let best = likeliest(&scores);
            let (label, score) = (&self.classes()[best], scores[best]);
            Ok(Prediction { label, score, scores, features, stream_weights })
        };
        values.chunks(means.size2()?.1 as usize).map(prediction).collect()
    }
}

/// The first of the highest scores.
pub(crate) fn likeliest(scores: &[f32]) -> usize {
    (0..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best })
}
