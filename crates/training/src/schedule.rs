//! The learning rate at each step, and the clips in each batch.

use crate::TrainingConfig;
use std::f64::consts::PI;
use std::ops::Range;

/// The rate starts at this share of its peak.
const START: f64 = 0.04;

/// One cycle: up along a half cosine during the warm-up, then down along another to zero.
pub fn learning_rate(config: &TrainingConfig, step: usize, steps: usize) -> f64 {
    let eased = |share: f64| 0.5 - 0.5 * (PI * share).cos();
    let time = (step as f64 + 0.5) / steps as f64;
    let share = match time < config.warmup {
        true => START + (1.0 - START) * eased(time / config.warmup),
        false => eased((1.0 - time) / (1.0 - config.warmup)),
    };
    config.learning_rate * share
}

/// Even batches of about `size` that cover every clip. Batch norm cannot train on just one.
pub fn batches(clips: usize, size: usize) -> Vec<Range<usize>> {
    let count = clips.div_ceil(size).min(clips / 2);
    (0..count).map(|batch| batch * clips / count..(batch + 1) * clips / count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RunConfig;

    #[test]
    fn batches_cover_every_clip_and_none_has_one() {
        assert_eq!(batches(5, 2), [0..2, 2..5]);
        for (clips, size) in (2..70).flat_map(|clips| (2..20).map(move |size| (clips, size))) {
            let batches = batches(clips, size);
            assert!(batches.iter().all(|batch| (2..=size.max(3)).contains(&batch.len())));
            assert!(batches.into_iter().flatten().eq(0..clips));
        }
    }

    #[test]
    fn the_rate_peaks_after_the_warmup_and_ends_near_zero() {
        let config = RunConfig::preset("pointmapnet").unwrap().training;
        let shares: Vec<_> = (0..1000)
            .map(|step| learning_rate(&config, step, 1000) / config.learning_rate)
            .collect();
        assert!(shares[..100].is_sorted() && shares[100..].iter().rev().is_sorted());
        assert!(shares[0] < 0.05 && shares[100] > 0.999 && shares[999] < 1e-5);
    }
}
