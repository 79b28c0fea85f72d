//! Points that belong to no scene, beside far ones that do.

use approx::assert_abs_diff_eq;
use clips::{Clip, Point, PreparedClip, Recipe, Scale, has_wild_points};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn person(x: f32) -> impl Iterator<Item = Point> {
    (0..10).map(move |step| [x + 0.02 * step as f32, 0.17 * step as f32, 3.0])
}

fn is_wild(clip: &Clip) -> bool {
    has_wild_points(&clip.frames.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

#[test]
fn people_far_from_the_rest_of_their_clip_are_kept() {
    let leaves = (0..100).map(|frame: u8| person(0.5 * f32::from(frame.saturating_sub(80))));
    assert!(!is_wild(&leaves.collect()));
    let clutter =
        |frame| [[0.1, 0.0, 0.1]; 200].into_iter().chain(person(9.0).filter(move |_| frame < 3));
    assert!(!is_wild(&(0..20).map(clutter).collect()));
    let in_millimetres =
        (0..20u8).map(|frame| person(f32::from(frame) / 9.0).map(|p| p.map(|v| 1e3 * v)));
    assert!(!is_wild(&in_millimetres.collect()));
}

#[test]
fn a_clip_that_was_stored_with_wild_points_loses_them() {
    let recipe = Recipe::of_frames(4, 10);
    let clip = recipe.prepare(&(0..8).map(|_| person(0.0)).collect()).unwrap();
    assert_eq!(clip.tamed().unwrap(), None);

    // The last frame's lowest x stands before its steps, its ten codes and the checksum.
    let mut bytes = clip.to_bytes();
    bytes.truncate(bytes.len() - 8);
    let low = bytes.len() - 4 * (6 + 10);
    bytes[low..low + 4].copy_from_slice(&4000f32.to_le_bytes());
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    let stored = PreparedClip::from_bytes(&bytes).unwrap();
    let largest = |clip| {
        let inputs = Recipe { frames: 8, ..recipe.clone() }.input(clip, 0).unwrap();
        inputs.fold(0.0, |most: f32, value| most.max(value.abs()))
    };
    assert!(largest(&stored) > 1e3);
    assert_abs_diff_eq!(largest(&stored.tamed().unwrap().unwrap()), 0.5, epsilon = 1e-2);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn wild_points_change_neither_the_size_nor_the_precision(
        wild in proptest::collection::vec((0..12usize, 0..3usize, 25f32..1e6, any::<bool>()), 1..12)
    ) {
        let clean: Clip = (0..12).map(|_| person(0.0)).collect();
        let mut clip = clean.clone();
        for (frame, axis, far, negative) in wild {
            let mut point = [0.0, 0.0, 3.0];
            point[axis] = if negative { -far } else { far };
            clip.frames[frame].push(point);
        }
        prop_assert!(is_wild(&clip));
        let recipe = Recipe { scale: Scale::Stature, ..Recipe::of_frames(12, 10) };
        let [found, expected] = [clip, clean].map(|clip| {
            let input = recipe.input(&recipe.prepare(&clip).unwrap(), 0).unwrap();
            let mut values = input.into_raw_vec_and_offset().0;
            values.sort_by(f32::total_cmp);
            values
        });
        assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-6);
    }
}
