//! Finds the classes that are each other's mirror images, from their movements and not their names.

use crate::track::Vector;
use crate::{BodyForm, Result};
use joints::skeleton::{HIPS, NECK, SHOULDERS};
use ndarray::Array3;

/// A class's mirror image must be this much nearer to its twin than to the class itself.
const MARGIN: f32 = 0.75;
/// And about as near as the twin's nearest other class is, or nearer.
const LIKENESS: f32 = 1.05;

/// Some places in each frame.
type Path = Vec<Vec<Vector>>;

/// For each class, the one that its mirror image belongs to: mostly itself.
///
/// `classes` has a few [`BodyForm`] inputs of each. Twins are one movement on the other side of the body,
/// as with "raise left arm", or one hand's in the other direction, as with "swipe left".
pub fn mirror_classes(classes: &[Vec<Array3<f32>>]) -> Result<Vec<usize>> {
    BodyForm::check_shapes(classes.iter().flatten())?;
    let mut mirrored = classes.to_vec();
    mirrored.iter_mut().flatten().try_for_each(BodyForm::mirror)?;
    let mut twins: Vec<_> = (0..classes.len()).collect();
    for path in [whole_body, busier_hand] {
        let paths = |classes: &[Vec<Array3<f32>>]| -> Vec<Vec<Path>> {
            classes.iter().map(|inputs| inputs.iter().map(path).collect()).collect()
        };
        let (plain, mirrored) = (paths(classes), paths(&mirrored));
        let row = |from: &[Path]| plain.iter().map(|to| distance(from, to)).collect::<Vec<_>>();
        let across: Vec<_> = mirrored.iter().map(|from| row(from)).collect();
        let nearest = |row: &[f32], but: usize| {
            let others = row.iter().enumerate().filter(|other| other.0 != but);
            others.map(|other| *other.1).fold(f32::INFINITY, f32::min)
        };
        let takes = |class: usize, twin: usize| {
            across[class][twin] < nearest(&across[class], twin).min(MARGIN * across[class][class])
        };
        let unlikeness =
            |class: usize, twin: usize| across[class][twin] / nearest(&row(&plain[twin]), twin);
        for (a, b) in (0..classes.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let is_free = twins[a] == a && twins[b] == b;
            if is_free
                && takes(a, b)
                && takes(b, a)
                && unlikeness(a, b).midpoint(unlikeness(b, a)) < LIKENESS
            {
                twins.swap(a, b);
            }
        }
    }
    Ok(twins)
}

/// Hands and feet, and the neck.
fn whole_body(input: &Array3<f32>) -> Path {
    let ends = SHOULDERS.into_iter().chain(HIPS).map(|limb| limb + 2);
    centred(input, &ends.chain([NECK]).collect::<Vec<_>>())
}

/// Whichever it is.
fn busier_hand(input: &Array3<f32>) -> Path {
    let [right, left] = SHOULDERS.map(|shoulder| centred(input, &[shoulder + 3]));
    let travel = |path: &Path| path.iter().map(|hand| hand[0].norm()).sum::<f32>();
    let mut path = if travel(&right) > travel(&left) { right } else { left };
    // Each hand starts from its own side, which must not count.
    let lowest = path.iter().map(|hand| hand[0].y).fold(f32::MIN, f32::max);
    let raised: Vec<_> =
        path.iter().map(|hand| (lowest - hand[0].y).min(0.2).powi(2) + 1e-9).collect();
    let middle = path.iter().zip(&raised).map(|(hand, weight)| hand[0].x * weight).sum::<f32>()
        / raised.iter().sum::<f32>();
    path.iter_mut()
        .zip(raised)
        .for_each(|(hand, weight)| hand[0].x = (hand[0].x - middle) * weight / 0.02);
    path
}

/// Each joint about its own mean.
fn centred(input: &Array3<f32>, joints: &[usize]) -> Path {
    let at = |frame, joint| Vector::from_fn(|axis, _| input[[frame, joint, axis]]);
    let frames = input.dim().0;
    let mean = |&joint| (0..frames).map(|frame| at(frame, joint)).sum::<Vector>() / frames as f32;
    let means: Vec<_> = joints.iter().map(mean).collect();
    (0..frames)
        .map(|frame| {
            joints.iter().zip(&means).map(|(&joint, mean)| at(frame, joint) - mean).collect()
        })
        .collect()
}

/// The mean over one class's clips of how near each comes to one of the other's.
fn distance(from: &[Path], to: &[Path]) -> f32 {
    let nearest = |from| to.iter().map(|to| warped(from, to)).fold(f32::INFINITY, f32::min);
    from.iter().map(nearest).sum::<f32>() / from.len() as f32
}

/// By dynamic time warping, within a quarter of the clip.
fn warped(a: &Path, b: &Path) -> f32 {
    let (band, mut costs) = (a.len() / 4, vec![f32::INFINITY; b.len() + 1]);
    costs[0] = 0.0;
    for (at, frame) in a.iter().enumerate() {
        let first = at.saturating_sub(band);
        let mut diagonal = std::mem::replace(&mut costs[first], f32::INFINITY);
        for other in first..b.len().min(at + band + 1) {
            let apart = frame
                .iter()
                .zip(&b[other])
                .map(|(a, b)| (a - b).norm_squared())
                .sum::<f32>()
                .sqrt();
            let cost = apart + costs[other].min(costs[other + 1]).min(diagonal + apart);
            diagonal = std::mem::replace(&mut costs[other + 1], cost);
        }
    }
    costs[b.len()]
}
