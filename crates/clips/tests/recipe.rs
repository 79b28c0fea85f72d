//! Preparing clips and drawing inputs, through the public interface.

use approx::assert_abs_diff_eq;
use clips::{
    Augmentation, Clip, Error, Fine, Form, FrameForm, Frequency, Point, PreparedClip, RankForm,
    Recipe, Scale, StreamForm, Thinning, Voxels,
};
use ndarray::Array3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

fn recipe(frames: usize, points: usize) -> Recipe {
    Recipe::of_frames(frames, points)
}

/// A clip 1 m tall in which x is the frame's number.
fn numbered(frames: usize) -> Clip {
    (0..frames).map(|frame| [[frame as f32, 0.0, 2.0], [frame as f32, 1.0, 2.0]]).collect()
}

fn numbers_in(input: &Array3<f32>, frames: usize) -> Vec<usize> {
    let centre = (frames - 1) as f32 / 2.0;
    input.outer_iter().map(|frame| (frame[[0, 0]] + centre).round() as usize).collect()
}

fn input_of(recipe: &Recipe, clip: &Clip) -> Array3<f32> {
    recipe.input(&recipe.prepare(clip).unwrap(), 0).unwrap()
}

fn shown(frames: usize, segments: usize) -> Vec<usize> {
    numbers_in(&input_of(&recipe(segments, 2), &numbered(frames)), frames)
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
    assert_eq!(
        prepare(&[vec![], four.clone(), vec![], four.clone()]).unwrap().measures().seconds,
        0.1
    );
    let input = |clip| recipe(4, 4).input(&clip, 0).unwrap();
    assert_eq!(input(with_gap), input(prepare(&[four.clone(), four]).unwrap()));
    assert!(matches!(prepare(&[vec![], vec![]]), Err(Error::Empty { frames: 2 })));
    let not_finite = prepare(&[vec![], vec![[0.0, f32::NAN, 1.0]]]);
    assert!(matches!(not_finite, Err(Error::NotFinite(_))));
}

#[test]
fn a_single_point_gives_a_finite_input() {
    let clip = [[[0.3, 0.2, 2.0]]].into_iter().collect();
    let input = input_of(&recipe(4, 8), &clip);
    assert_eq!(input, Array3::<f32>::zeros((4, 8, 3)));
}

#[test]
fn a_stray_point_does_not_set_the_scale() {
    let body = (0..=400).map(|step| [0.0, step as f32 / 200.0, 3.0]);
    let clip = [body.chain([[0.0, -50.0, 3.0]])].into_iter().collect();
    let feet = input_of(&recipe(1, 402), &clip)
        .slice(ndarray::s![.., .., 1])
        .fold(0.0, |a: f32, &b| a.max(b));
    assert_abs_diff_eq!(feet, 0.5, epsilon = 0.01);
}

#[test]
fn bad_settings_are_named() {
    let error = Recipe { points: 513, ..recipe(24, 8) }.validate().unwrap_err();
    assert_eq!(error.to_string(), "`stored_points` must be from 513 to 65536, but is 512");
    assert!(recipe(0, 8).prepare(&numbered(2)).is_err());
    assert!(Augmentation { yaw: f32::NAN, ..Default::default() }.validate().is_err());
}

const VOXELS: Voxels = Voxels { size: 0.1, augment_first: false };

fn frames(focus: f32) -> Form {
    Form::Frames(FrameForm {
        stored_points: 512,
        thinning: Thinning::Farthest,
        focus,
        stillness: false,
        duration: false,
        density: false,
    })
}

fn streams(fine: Fine) -> Form {
    let frequency = Default::default();
    Form::Streams(StreamForm { threshold: 0.5, fine, descriptor: true, frequency, voxels: VOXELS })
}

/// A post that stands for four frames, and a point that moves away from it.
fn post_and_mover() -> Clip {
    (0..4).map(|frame| [[0.0, 0.0, 2.0], [0.0, 1.0, 2.0], [1.0 + frame as f32, 0.5, 2.0]]).collect()
}

/// The different features of one cloud's points, in order.
fn features(form: Form, cloud: usize) -> Vec<Vec<f32>> {
    let input = input_of(&Recipe { form, ..recipe(4, 12) }, &post_and_mover());
    let cloud = input.slice(ndarray::s![cloud, .., 3..]);
    let mut rows: Vec<_> = cloud.outer_iter().map(|row| row.to_vec()).collect();
    rows.sort_by(|a, b| a.partial_cmp(b).unwrap());
    rows.dedup();
    rows
}

#[test]
fn the_fine_stream_takes_one_side_of_the_threshold_and_the_coarse_both() {
    let moving = [0.0, 0.25, 0.5, 0.75].map(|start| vec![start, start + 0.25, 1.0]);
    assert_eq!(features(streams(Fine::Persistent), 0), [[0.0, 1.0, 1.0]]);
    assert_eq!(features(streams(Fine::Transient), 0), moving);
    assert_eq!(features(streams(Fine::Persistent), 1).len(), 5);
}

#[test]
fn the_frequency_can_be_a_share_of_the_whole_clip() {
    let Form::Streams(form) = streams(Fine::Transient) else { unreachable!() };
    let form = Form::Streams(StreamForm { frequency: Frequency::Clip, ..form });
    assert_eq!(
        features(form, 0),
        [0.0, 0.25, 0.5, 0.75].map(|start| vec![start, start + 0.25, 0.25])
    );
}

#[test]
fn jitter_moves_voxels_without_making_any_and_dropout_repeats_fewer() {
    let Form::Streams(form) = streams(Fine::Persistent) else { unreachable!() };
    let form =
        Form::Streams(StreamForm { voxels: Voxels { augment_first: true, ..VOXELS }, ..form });
    let recipe = Recipe { form, ..recipe(4, 100) };
    let post: Clip = (0..4)
        .map(|_| (0..100).map(|step| [0.0, 0.1 * step as f32 + 0.01 * f32::from(step > 0), 2.0]))
        .collect();
    let post = recipe.prepare(&post).unwrap();
    let draw = |augmentation, seed| {
        recipe.training_input(&post, &augmentation, ChaCha8Rng::seed_from_u64(seed)).unwrap()
    };
    let different = |input: &Array3<f32>, axis: usize| {
        input
            .slice(ndarray::s![1, .., axis])
            .iter()
            .map(|v| v.to_bits())
            .collect::<HashSet<_>>()
            .len()
    };
    let jittered = draw(Augmentation { jitter: 0.05, ..Default::default() }, 0);
    assert_eq!([0, 3, 4, 5].map(|channel| different(&jittered, channel)), [100, 1, 1, 1]);

    let kept =
        |seed| different(&draw(Augmentation { dropout: 0.5, ..Default::default() }, seed), 1);
    let kept: Vec<_> = (0..40).map(kept).collect();
    assert!(kept.iter().all(|count| (50..=100).contains(count)), "{kept:?}");
    assert!(kept.iter().any(|&count| count < 60) && kept.iter().any(|&count| count > 90));
}

#[test]
fn rank_pooling_keeps_what_moves_and_orders_it_in_time() {
    let ranks = features(Form::Ranks(RankForm { appearance_frames: 1, voxels: VOXELS }), 0);
    let whole_clip: Vec<_> = ranks.iter().map(|voxel| voxel[0]).collect();
    assert_abs_diff_eq!(whole_clip[..], [-0.5, -1.0 / 6.0, 1.0 / 6.0, 0.5][..], epsilon = 1e-6);
}

#[test]
fn focus_draws_what_moves() {
    let movers = |focus| {
        let input = input_of(&Recipe { form: frames(focus), ..recipe(400, 1) }, &post_and_mover());
        input.slice(ndarray::s![.., 0, 1]).iter().filter(|y| y.abs() < 0.1).count()
    };
    assert!((100..170).contains(&movers(0.0)) && movers(100.0) > 380);
}

#[test]
fn stature_hides_a_persons_size_but_does_not_magnify_one_who_lies() {
    let length = |scale, [width, height]: [f32; 2]| {
        let clip = [[[0.0, 0.0, 3.0], [width, height, 3.0]]].into_iter().collect();
        2.0 * input_of(&Recipe { scale, ..recipe(1, 2) }, &clip).fold(0.0, |a: f32, &b| a.max(b))
    };
    assert_abs_diff_eq!(
        length(Scale::Stature, [0.3, 1.5]),
        length(Scale::Stature, [0.3, 1.9]),
        epsilon = 1e-5
    );
    assert_abs_diff_eq!(length(Scale::Stature, [1.75, 0.25]), 1.25, epsilon = 1e-5);
    assert_abs_diff_eq!(length(Scale::Height, [1.75, 0.25]), 7.0, epsilon = 1e-5);
}

fn clip() -> impl Strategy<Value = Clip> {
    vec(vec([-1f32..1.0, -1f32..1.0, 1f32..3.0], 8..40), 1..8).prop_map(Clip::from_iter)
}

/// Each axis of an input that shows every point of every frame once, in order.
fn sorted_axes(clip: &Clip) -> Vec<f32> {
    let clip: Clip = clip.frames.iter().map(|frame| frame[..8].to_vec()).collect();
    let input = input_of(&recipe(clip.frames.len(), 8), &clip);
    let sorted = |axis: ndarray::ArrayView2<f32>| {
        let mut values: Vec<_> = axis.iter().copied().collect();
        values.sort_by(f32::total_cmp);
        values
    };
    input.axis_iter(ndarray::Axis(2)).flat_map(sorted).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn size_and_place_are_normalised_away(clip in clip(), scale in 0.5f32..3.0, by in -3f32..3.0) {
        let moved: Clip = (clip.frames.iter())
            .map(|frame| frame.iter().map(|point| point.map(|value| value * scale + by)))
            .collect();
        assert_abs_diff_eq!(sorted_axes(&clip)[..], sorted_axes(&moved)[..], epsilon = 5e-3);
    }

    #[test]
    fn inputs_hold_only_the_clips_points_and_repeat_none_early(clip in clip(), focus in 0..2u8) {
        let recipe = Recipe { scale: Scale::Metres, form: frames(focus.into()), ..recipe(clip.frames.len(), 8) };
        let input = input_of(&recipe, &clip);
        prop_assert_eq!(&input, &input_of(&recipe, &clip));
        let middle = |axis: usize| {
            let values = clip.frames.iter().flatten().map(|point| point[axis]);
            let mut values: Vec<_> = values.collect();
            values.sort_by(f32::total_cmp);
            let strays = values.len() / 200;
            values[strays].midpoint(values[values.len() - 1 - strays])
        };
        let origin = [0, 1, 2].map(middle);
        for (drawn, frame) in input.as_slice().unwrap().as_chunks::<3>().0.chunks(8).zip(&clip.frames) {
            let same = |a: &Point, b: &Point| (0..3).all(|i| (a[i] * 1.7 + origin[i] - b[i]).abs() < 1.1e-3);
            prop_assert!(drawn.iter().all(|point| frame.iter().any(|own| same(point, own))));
            prop_assert!((1..8).all(|at| !drawn[..at].contains(&drawn[at])));
        }
    }

    #[test]
    fn stored_bytes_come_back_whole_or_not_at_all(clip in clip(), at: usize) {
        for form in [frames(1.0), streams(Fine::Persistent)] {
            let prepared = Recipe { form, ..recipe(4, 8) }.prepare(&clip)?;
            let mut bytes = prepared.to_bytes();
            prop_assert_eq!(PreparedClip::from_bytes(&bytes)?, prepared);
            let at = at % bytes.len();
            prop_assert!(PreparedClip::from_bytes(&bytes[..at]).is_err());
            bytes[at] ^= 1;
            prop_assert!(PreparedClip::from_bytes(&bytes).is_err());
        }
    }

    #[test]
    fn training_draws_one_frame_of_each_segment(segments in 1..12usize, each in 1..6usize, seed: u64) {
        let (recipe, frames) = (recipe(segments, 2), segments * each);
        let rng = ChaCha8Rng::seed_from_u64(seed);
        let input = recipe.training_input(&recipe.prepare(&numbered(frames))?, &Default::default(), rng)?;
        let found: Vec<_> = numbers_in(&input, frames).iter().map(|frame| frame / each).collect();
        prop_assert_eq!(found, (0..segments).collect::<Vec<_>>());
    }

    #[test]
    fn trimming_and_warping_keep_time_in_order(frames in 1..90usize, seed: u64) {
        let augmentation = Augmentation { trim: 0.45, time_warp: 2.0, ..Default::default() };
        let prepared = recipe(24, 2).prepare(&numbered(frames))?;
        let rng = ChaCha8Rng::seed_from_u64(seed);
        let input = recipe(24, 2).training_input(&prepared, &augmentation, rng)?;
        prop_assert!(numbers_in(&input, frames).is_sorted());
    }

    #[test]
    fn turning_and_shifting_move_a_whole_clip_rigidly(clip in clip(), seed: u64) {
        let prepared = recipe(3, 8).prepare(&clip)?;
        let rigid = Augmentation { yaw: 3.0, pitch: 1.0, roll: 1.0, shift: 0.5, ..Default::default() };
        // Any shift at all draws the same random numbers.
        let [still, moved] = [Augmentation { shift: 1e-9, ..Default::default() }, rigid].map(|augmentation| {
            let rng = ChaCha8Rng::seed_from_u64(seed);
            recipe(3, 8).training_input(&prepared, &augmentation, rng).unwrap()
        });
        prop_assert_ne!(&still, &moved);
        let reaches = |input: &Array3<f32>| -> Vec<f32> {
            let first = input.slice(ndarray::s![0, 0, ..]);
            input.rows().into_iter().map(|point| (&point - &first).pow2().sum().sqrt()).collect()
        };
        assert_abs_diff_eq!(reaches(&still)[..], reaches(&moved)[..], epsilon = 1e-4);
    }
}
