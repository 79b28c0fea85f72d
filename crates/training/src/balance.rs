//! Classes of very different sizes.

use evaluation::are_uneven;
use rand::Rng;
use rand::seq::SliceRandom;
use std::collections::BTreeMap;

/// The clips of one epoch, in no order and as many as there are. Each is its place in `labels`,
/// and how often it has been taken before. `None` if the classes are even.
///
/// Uneven classes get shares in proportion to the square roots of their sizes. Weighing the loss
/// would not do: most batches would still lack the rare class, and batch norm would magnify
/// whatever tells their clips apart.
pub fn draw(labels: &[i64], rng: &mut impl Rng) -> Option<Vec<(usize, usize)>> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    labels
        .iter()
        .enumerate()
        .for_each(|(clip, label)| classes.entry(label).or_default().push(clip));
    if !are_uneven(classes.values().map(Vec::len)) {
        return None;
    }
    let weight = |clips: &Vec<usize>| (clips.len() as f64).sqrt();
    let whole: f64 = classes.values().map(weight).sum();
    let (mut drawn, mut so_far) = (Vec::new(), 0.0);
    for clips in classes.values_mut() {
        so_far += weight(clips);
        let count = (labels.len() as f64 * so_far / whole).round() as usize - drawn.len();
        clips.shuffle(rng);
        drawn.extend((0..count).map(|at| (clips[at % clips.len()], at / clips.len())));
    }
    Some(drawn)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;
    use std::collections::BTreeSet;

    #[test]
    fn a_rare_class_is_repeated_and_a_common_one_takes_turns() {
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        assert_eq!(draw(&[0, 0, 1], rng), None);
        let labels = [vec![1; 4], vec![0; 64]].concat();
        let epochs: Vec<_> = (0..10).map(|_| draw(&labels, rng).unwrap()).collect();
        for drawn in &epochs {
            assert_eq!(BTreeSet::from_iter(drawn).len(), 68);
            assert_eq!(drawn.iter().filter(|(clip, _)| labels[*clip] == 1).count(), 14);
        }
        assert_eq!(BTreeSet::from_iter(epochs.iter().flatten().map(|draw| draw.0)).len(), 68);
    }
}
