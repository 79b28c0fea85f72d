//! The learning rate at each step, and the clips in each batch.

use crate::TrainingConfig;
use std::f64::consts::PI;
use std::ops::Range;

/// The rate starts at this share of its peak.
const START: f64 = 0.04;

/// One cycle, unless the rate is halved: up along a half cosine, then down along another to zero.
pub fn learning_rate(config: &TrainingConfig, step: usize, steps_an_epoch: usize) -> f64 {
    let eased = |share: f64| 0.5 - 0.5 * (PI * share).cos();
    let time = (step as f64 + 0.5) / (config.epochs * steps_an_epoch) as f64;
    let share = match (step / steps_an_epoch).checked_div(config.halve_every) {
        Some(halvings) => 0.5f64.powi(halvings.min(60) as i32),
        None if time < config.warmup => START + (1.0 - START) * eased(time / config.warmup),
        None => eased((1.0 - time) / (1.0 - config.warmup)),
    };
    config.learning_rate * share
}

/// Even batches of about `size` that cover every clip. Batch norm cannot train on just one, so
/// each has two for every one of its `shards`.
pub fn batches(clips: usize, size: usize, shards: usize) -> Vec<Range<usize>> {
    even_parts(clips, clips.div_ceil(size).min(clips / (2 * shards))).collect()
}

pub fn even_parts(length: usize, count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).map(move |part| part * length / count..(part + 1) * length / count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RunConfig;

    #[test]
    fn batches_cover_every_clip_and_no_shard_has_one() {
        assert_eq!(batches(5, 2, 1), [0..2, 2..5]);
        for shards in 1..4 {
            let least = 2 * shards;
            for (clips, size) in (least..70).flat_map(|n| (least..20).map(move |size| (n, size))) {
                let batches = batches(clips, size, shards);
                assert!(
                    batches.iter().all(|b| (least..=size.max(2 * least - 1)).contains(&b.len()))
                );
                assert!(batches.into_iter().flatten().eq(0..clips));
            }
        }
    }

    fn shares(halve_every: usize) -> Vec<f64> {
        let preset = RunConfig::preset("pointmapnet").unwrap().training;
        let config = TrainingConfig { epochs: 50, halve_every, ..preset };
        (0..1000).map(|step| learning_rate(&config, step, 20) / config.learning_rate).collect()
    }

    #[test]
    fn the_rate_peaks_after_the_warmup_and_ends_near_zero() {
        let shares = shares(0);
        assert!(shares[..100].is_sorted() && shares[100..].iter().rev().is_sorted());
        assert!(shares[0] < 0.05 && shares[100] > 0.999 && shares[999] < 1e-5);
    }

    #[test]
    fn the_rate_can_halve_every_ten_epochs() {
        assert_eq!([0, 199, 200, 999].map(|step| shares(10)[step]), [1.0, 1.0, 0.5, 0.0625]);
    }
}
