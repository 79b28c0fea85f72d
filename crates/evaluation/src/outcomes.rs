use datasets::Row;
use ndarray::Array2;
use std::path::PathBuf;

/// How many clips a model labelled rightly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// Clips labelled rightly.
    pub correct: usize,
    /// Clips scored.
    pub total: usize,
    /// The sum over them of minus the logarithm of the true class's probability.
    pub surprise: f64,
}

impl Score {
    /// From 0 to 1, or `None` if there were no clips.
    pub fn accuracy(&self) -> Option<f64> {
        (self.total > 0).then(|| self.correct as f64 / self.total as f64)
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |a, b| Self {
            correct: a.correct + b.correct,
            total: a.total + b.total,
            surprise: a.surprise + b.surprise,
        })
    }
}

/// What a model made of some labelled clips.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The model's classes.
    pub classes: Vec<String>,
    /// One for each clip.
    pub outcomes: Vec<Outcome>,
    /// Each map's or stream's features, and last the joint ones. A row is one clip, and there is
    /// one for every `feature_step` clips.
    pub features: Vec<(String, Array2<f32>)>,
    /// See `features`.
    pub feature_step: usize,
}

/// What a model made of one labelled clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The clip's file or folder.
    pub clip: PathBuf,
    /// Where a table lists it, which tells one stretch of a recording from another.
    pub row: Option<Row>,
    /// Its true class, as a place in [`Evaluation::classes`].
    pub label: usize,
    /// The likeliest class.
    pub predicted: usize,
    /// The probability of `predicted`.
    pub score: f32,
    /// The probability of `label`.
    pub true_score: f32,
}

impl Evaluation {
    /// The count of right answers.
    pub fn score(&self) -> Score {
        let score = |outcome: &Outcome| Score {
            correct: (outcome.label == outcome.predicted).into(),
            total: 1,
            surprise: -f64::from(outcome.true_score.max(f32::MIN_POSITIVE)).ln(),
        };
        self.outcomes.iter().map(score).sum()
    }
}
