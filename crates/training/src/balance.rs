//! Classes of very different sizes.

/// Whether one class has over twice the clips of another, so that accuracy alone would mislead.
/// Classes with no clips do not count.
pub fn are_uneven(counts: impl IntoIterator<Item = usize>) -> bool {
    let counts: Vec<_> = counts.into_iter().filter(|&count| count > 0).collect();
    counts.iter().max().zip(counts.iter().min()).is_some_and(|(most, least)| *most > 2 * least)
}

/// The weight of a clip of each class. Over all clips the mean is 1.
pub fn weights(labels: &[i64], classes: usize, balance: bool) -> Vec<f32> {
    let mut counts = vec![0; classes];
    labels.iter().for_each(|&label| counts[label as usize] += 1);
    if !balance || !are_uneven(counts.iter().copied()) {
        return vec![1.0; classes];
    }
    counts.iter().map(|&count| labels.len() as f32 / (classes * count.max(1)) as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_uneven_classes_are_weighed() {
        assert_eq!(weights(&[0, 0, 1], 2, true), [1.0, 1.0]);
        assert_eq!(weights(&[0, 0, 0, 0, 1], 2, true), [0.625, 2.5]);
        assert_eq!(weights(&[0, 0, 0, 0, 1], 2, false), [1.0, 1.0]);
    }
}
