use crate::outputs::{JOINT, LOGITS, SCORES, STREAM_WEIGHTS};
use crate::{Error, Model, Result};
use clips::{Clip, PreparedClip};
use graph::Backend;
use ndarray::Array3;
use std::path::Path;

/// Labels clips.
#[derive(Clone, Debug)]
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
    pub features: Vec<(&'a str, Vec<f32>)>,
    /// Under attention fusion, each stream's mean weight. They add up to 1.
    pub stream_weights: Vec<(&'a str, f32)>,
}

impl Recognizer {
    /// Takes a model that is in memory.
    pub fn new(model: Model) -> Self {
        Self { model }
    }

    /// Opens a model as [`Model::load`] does.
    pub fn open(path: impl AsRef<Path>, device: impl Backend + 'static) -> Result<Self> {
        Model::load(path, device).map(Self::new)
    }

    /// The model that it uses.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Labels a clip in metres: x right, y down, z forward.
    pub fn predict(&self, clip: &Clip) -> Result<Prediction<'_>> {
        let clip = self.model.config().input.prepare(clip)?;
        self.model.check_clip(clip.measures())?;
        self.model.predict(&clip)
    }
}

impl Model {
    /// Labels a clip that the model's recipe has already prepared.
    pub fn predict(&self, clip: &PreparedClip) -> Result<Prediction<'_>> {
        self.check_up(clip.measures().origin)?;
        self.predict_from(&self.config().input.inputs(clip)?)
    }

    /// The mean over some inputs of one clip.
    pub fn predict_from(&self, inputs: &[Array3<f32>]) -> Result<Prediction<'_>> {
        let batch = crate::batch(&self.config().input, inputs)?;
        self.predict_all(&batch, inputs.len())?.pop().ok_or(Error::NotFinite)
    }

    /// Labels the clips of a [batch](crate::batch) that has `draws` inputs of each in
    /// turn. On a GPU, the other clips affect the rounding of a result.
    pub fn predict_all(&self, batch: &[f32], draws: usize) -> Result<Vec<Prediction<'_>>> {
        let (table, width) = (self.engine()?.run(batch)?, self.graph().output_count());
        let prediction = |rows: &[f32]| {
            let mut means = vec![0.0; width];
            let share = (width as f32) / rows.len() as f32;
            for row in rows.chunks_exact(width) {
                means.iter_mut().zip(row).for_each(|(mean, value)| *mean += share * value);
            }
            self.prediction(&means)
        };
        table.chunks(width.saturating_mul(draws.max(1))).map(prediction).collect()
    }

    /// How many clips to [label at once](Self::predict_all).
    pub fn clips_at_once(&self) -> Result<usize> {
        Ok(self.engine()?.batch().div_ceil(self.config().input.draws))
    }

    fn prediction(&self, mut row: &[f32]) -> Result<Prediction<'_>> {
        let (mut features, mut joint, mut weights, mut scores) = Default::default();
        for (name, value) in self.graph().outputs() {
            let count = self.graph().shape(*value).iter().product();
            let own = row.split_off(..count).unwrap_or_default().to_vec();
            match name.as_str() {
                JOINT => joint = own,
                STREAM_WEIGHTS => weights = own,
                SCORES => scores = own,
                LOGITS => {}
                part => Vec::push(&mut features, (part, own)),
            }
        }
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::NotFinite);
        }
        let stream_weights = features.iter().map(|part| part.0).zip(weights).collect();
        features.push((JOINT, joint));
        let best = live::likeliest(&scores);
        let (label, score) = (&self.classes()[best], scores[best]);
        Ok(Prediction { label, score, scores, features, stream_weights })
    }
}
