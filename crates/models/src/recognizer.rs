use crate::{Error, Model, Result};
use clips::{Clip, PreparedClip};
use pointnet2::Mode;
use std::path::Path;
use tch::{Device, Kind};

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
}

impl Recognizer {
    /// Takes a model that is in memory.
    pub fn new(model: Model) -> Self {
        Self { model }
    }

    /// Opens a model file, or the one in a run folder.
    pub fn open(path: impl AsRef<Path>, device: Device) -> Result<Self> {
        Model::load(path, device).map(Self::new)
    }

    /// The model that it uses.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Labels a clip in metres: x right, y down, z forward.
    pub fn predict(&self, clip: &Clip) -> Result<Prediction<'_>> {
        self.model.predict(&self.model.config().input.prepare(clip)?)
    }
}

impl Model {
    /// Labels a clip that the model's recipe has already prepared.
    ///
    /// Clips go through the network one at a time, so a result never depends on other clips, not
    /// even in its rounding.
    pub fn predict(&self, clip: &PreparedClip) -> Result<Prediction<'_>> {
        let input = self.config().input.input(clip);
        let logits = tch::no_grad(|| self.forward(&[input], Mode::Eval))?;
        let scores = Vec::<f32>::try_from(logits.f_softmax(1, Kind::Float)?.f_view(-1)?)?;
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::NotFinite);
        }
        let best =
            (0..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best });
        Ok(Prediction { label: &self.classes()[best], score: scores[best], scores })
    }
}
