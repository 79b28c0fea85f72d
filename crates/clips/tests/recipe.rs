//! Preparing clips and drawing inputs, through the public interface.

use approx::assert_abs_diff_eq;
use clips::{Augmentation, Clip, Error, Point, Recipe};
use ndarray::Array3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn recipe(frames: usize, points: usize) -> Recipe {
    Recipe { frames, points, stored_points: 512 }
}

/// A clip 1 m tall in which x is the frame's number.
fn numbered(frames: usize) -> Clip {
    (0..frames).map(|frame| [[frame as f32, 0.0, 2.0], [frame as f32, 1.0, 2.0]]).collect()
}

fn numbers_in(input: &Array3<f32>, frames: usize) -> Vec<usize> {
    let centre = (frames - 1) as f32 / 2.0;
    input.outer_iter().map(|frame| (frame[[0, 0]] + centre).round() as usize).collect()
}

fn shown(frames: usize, segments: usize) -> Vec<usize> {
    let recipe = recipe(segments, 2);
    numbers_in(&recipe.input(&recipe.prepare(&numbered(frames)).unwrap()), frames)
}

#[test]
fn prediction_takes_the_middle_of_each_segment() {
    assert_eq!(shown(12, 4), [1, 4, 7, 10]);
    assert_eq!(shown(48, 24), (0..24).map(|segment| 2 * segment + 1).collect::<Vec<_>>());
}

#[test]
fn a_clip_of_3_frames_fills_24_in_order() {
    assert_eq!(shown(3, 24), [[0; 8], [1; 8], [2; 8]].concat());
}

#[test]
fn empty_frames_are_left_out() {
    let four = vec![[0.0, 0.0, 2.0], [0.0, 1.0, 2.0], [1.0, 0.0, 2.0], [1.0, 1.0, 2.0]];
    let prepare = |frames: &[Vec<Point>]| recipe(4, 4).prepare(&frames.iter().cloned().collect());
    let with_gap = prepare(&[four.clone(), vec![], four.clone()]).unwrap();
    assert_eq!(with_gap, prepare(&[four.clone(), four]).unwrap());
    assert!(matches!(prepare(&[vec![], vec![]]), Err(Error::Empty { frames: 2 })));
    let not_finite = prepare(&[vec![], vec![[0.0, f32::NAN, 1.0]]]);
    assert!(matches!(not_finite, Err(Error::NotFinite { frame: 1 })));
}

#[test]
fn a_single_point_gives_a_finite_input() {
    let clip = [[[0.3, 0.2, 2.0]]].into_iter().collect();
    let input = recipe(4, 8).input(&recipe(4, 8).prepare(&clip).unwrap());
    assert_eq!(input, Array3::zeros((4, 8, 3)));
}

#[test]
fn a_stray_point_does_not_set_the_scale() {
    let body = (0..=400).map(|step| [0.0, step as f32 / 200.0, 3.0]);
    let clip = [body.chain([[0.0, -50.0, 3.0]])].into_iter().collect();
    let prepared = recipe(1, 8).prepare(&clip).unwrap();
    let feet = prepared.clip().points().iter().map(|point| point[1]).fold(0.0, f32::max);
    assert_abs_diff_eq!(feet, 0.5, epsilon = 0.01);
}

#[test]
fn bad_settings_are_named() {
    let error = recipe(24, 513).validate().unwrap_err();
    assert_eq!(error.to_string(), "`stored_points` must be from 513 to 65536, but is 512");
    assert!(recipe(0, 8).prepare(&numbered(2)).is_err());
    assert!(Augmentation { yaw: f32::NAN, ..Default::default() }.validate().is_err());
}

fn clip() -> impl Strategy<Value = Clip> {
    vec(vec([-1f32..1.0, -1f32..1.0, 1f32..3.0], 8..40), 1..8).prop_map(Clip::from_iter)
}

fn sorted_axis(clip: &Clip, axis: usize) -> Vec<f32> {
    let mut values: Vec<_> = clip.points().iter().map(|point| point[axis]).collect();
    values.sort_by(f32::total_cmp);
    values
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn size_and_place_are_normalised_away(clip in clip(), scale in 0.5f32..3.0, by in -3f32..3.0) {
        let moved: Clip = (clip.frames())
            .map(|frame| frame.iter().map(|point| point.map(|value| value * scale + by)))
            .collect();
        let [clip, moved] = [clip, moved].map(|clip| recipe(4, 8).prepare(&clip).unwrap());
        for axis in 0..3 {
            let [a, b] = [&clip, &moved].map(|clip| sorted_axis(clip.clip(), axis));
            assert_abs_diff_eq!(a[..], b[..], epsilon = 1e-4);
        }
    }

    #[test]
    fn inputs_hold_only_the_clips_points_and_repeat_none_early(clip in clip()) {
        let prepared = recipe(5, 8).prepare(&clip)?;
        let input = recipe(5, 8).input(&prepared);
        prop_assert_eq!(&input, &recipe(5, 8).input(&recipe(5, 8).prepare(&clip)?));
        for drawn in input.as_slice().unwrap().as_chunks::<3>().0.chunks(8) {
            prop_assert!(prepared.clip().frames().any(|f| drawn.iter().all(|p| f.contains(p))));
            prop_assert!((1..8).all(|at| !drawn[..at].contains(&drawn[at])));
        }
    }

    #[test]
    fn training_draws_one_frame_of_each_segment(segments in 1..12usize, each in 1..6usize, seed: u64) {
        let (recipe, frames) = (recipe(segments, 2), segments * each);
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let input = recipe.training_input(&recipe.prepare(&numbered(frames))?, &Default::default(), rng);
        let found: Vec<_> = numbers_in(&input, frames).iter().map(|frame| frame / each).collect();
        prop_assert_eq!(found, (0..segments).collect::<Vec<_>>());
    }

    #[test]
    fn trimming_and_warping_keep_time_in_order(frames in 1..90usize, seed: u64) {
        let augmentation = Augmentation { trim: 0.45, time_warp: 2.0, ..Default::default() };
        let prepared = recipe(24, 2).prepare(&numbered(frames))?;
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let input = recipe(24, 2).training_input(&prepared, &augmentation, rng);
        prop_assert!(numbers_in(&input, frames).is_sorted());
    }

    #[test]
    fn turning_and_shifting_move_a_whole_clip_rigidly(clip in clip(), seed: u64) {
        let prepared = recipe(3, 8).prepare(&clip)?;
        let rigid = Augmentation { yaw: 3.0, pitch: 1.0, roll: 1.0, shift: 0.5, ..Default::default() };
        let [still, moved] = [Augmentation::default(), rigid].map(|augmentation| {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            recipe(3, 8).training_input(&prepared, &augmentation, rng)
        });
        prop_assert_ne!(&still, &moved);
        let reaches = |input: &Array3<f32>| -> Vec<f32> {
            let first = input.slice(ndarray::s![0, 0, ..]);
            input.rows().into_iter().map(|point| (&point - &first).pow2().sum().sqrt()).collect()
        };
        assert_abs_diff_eq!(reaches(&still)[..], reaches(&moved)[..], epsilon = 1e-4);
    }
}
