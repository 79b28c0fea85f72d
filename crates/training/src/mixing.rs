//! The augmentation that changes labels: mirror images, and blends of two clips.

use crate::Result;
use clips::{BodyForm, Recipe};
use datasets::Stored;
use ndarray::Array3;
use rand::{Rng, RngExt};

/// The most clips that are compared: of a class, and in all, since each meets every other.
const COMPARED: [usize; 2] = [6, 720];

/// For each class, that of its mirror image.
pub fn twins(
    recipe: &Recipe,
    clips: &[Stored],
    labels: &[i64],
    classes: usize,
) -> Result<Vec<usize>> {
    let compared = (COMPARED[1] / classes).clamp(1, COMPARED[0]);
    let inputs = |class| {
        let own: Vec<_> = clips.iter().zip(labels).filter(|clip| *clip.1 == class).collect();
        let spread = own.iter().step_by(own.len().div_ceil(compared).max(1));
        spread.map(|(clip, _)| Ok(recipe.input(&*clip.load()?, 0)?)).collect()
    };
    Ok(clips::mirror_classes(&(0..classes as i64).map(inputs).collect::<Result<Vec<_>>>()?)?)
}

/// Mirrors a `share` of the inputs.
pub fn mirror(
    inputs: &mut [Array3<f32>],
    labels: &mut [usize],
    twins: &[usize],
    share: f32,
    rng: &mut impl Rng,
) -> Result<()> {
    for (input, label) in inputs.iter_mut().zip(labels).filter(|_| rng.random::<f32>() < share) {
        BodyForm::mirror(input)?;
        *label = twins.get(*label).copied().unwrap_or(*label);
    }
    Ok(())
}

/// Blends each input with the next, and returns how far.
pub fn blend(inputs: &mut [Array3<f32>], most: f32, rng: &mut impl Rng) -> Result<Vec<f32>> {
    let shares: Vec<_> = inputs.iter().map(|_| most * rng.random::<f32>()).collect();
    let first = inputs[0].clone();
    for (at, &share) in shares.iter().enumerate().filter(|_| most > 0.0) {
        let (own, later) = inputs[at..].split_at_mut(1);
        BodyForm::blend(&mut own[0], later.first().unwrap_or(&first), share)?;
    }
    Ok(shares)
}

/// Each input's probabilities: its own class, and a share for the next one's.
pub fn targets(labels: &[usize], shares: &[f32], classes: usize) -> Vec<f32> {
    let mut targets = vec![0.0; labels.len() * classes];
    for (at, (row, share)) in targets.chunks_mut(classes).zip(shares).enumerate() {
        row[labels[at]] += 1.0 - share;
        row[labels[(at + 1) % labels.len()]] += share;
    }
    targets
}
