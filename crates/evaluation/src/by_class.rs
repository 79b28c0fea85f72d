//! Results class by class, which show what accuracy hides when some classes are rare.

use crate::Evaluation;
use std::collections::HashMap;

/// How a model did on one class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassScore {
    /// Its name.
    pub class: String,
    /// The clips that are of it.
    pub clips: usize,
    /// The clips that were labelled as it.
    pub predicted: usize,
    /// Those that are both.
    pub correct: usize,
}

impl ClassScore {
    /// Each class of some evaluations, such as those of several folds.
    pub fn of(evaluations: &[Evaluation]) -> Vec<Self> {
        let (mut scores, mut places) = (Vec::<Self>::new(), HashMap::new());
        for Evaluation { classes, outcomes, .. } in evaluations {
            let place = |class| {
                *places.entry(class).or_insert_with(|| {
                    scores.push(Self { class: String::clone(class), ..Self::default() });
                    scores.len() - 1
                })
            };
            let own: Vec<_> = classes.iter().map(place).collect();
            for outcome in outcomes {
                scores[own[outcome.label]].clips += 1;
                scores[own[outcome.predicted]].predicted += 1;
                scores[own[outcome.label]].correct +=
                    usize::from(outcome.label == outcome.predicted);
            }
        }
        scores
    }

    /// The share of its clips that were found, if it has any.
    pub fn recall(&self) -> Option<f64> {
        (self.clips > 0).then(|| self.correct as f64 / self.clips as f64)
    }

    /// The share of the clips labelled as it that are of it, if any were.
    pub fn precision(&self) -> Option<f64> {
        (self.predicted > 0).then(|| self.correct as f64 / self.predicted as f64)
    }
}

/// Whether one class has over twice the clips of another, so that accuracy alone would mislead.
/// Classes with no clips do not count.
pub fn are_uneven(counts: impl IntoIterator<Item = usize>) -> bool {
    let counts: Vec<_> = counts.into_iter().filter(|&count| count > 0).collect();
    counts.iter().max().zip(counts.iter().min()).is_some_and(|(most, least)| *most > 2 * least)
}
