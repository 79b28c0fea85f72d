//! The input of joints, on synthetic people.

use bodies::{FILM_FPS, Motion, Performance, Subject};
use clips::joints::skeleton::JOINTS;
use clips::{Augmentation, BodyForm, Clip, Form, Point, PreparedClip, Recipe, mirror_classes};
use depth2cloud::{Camera, Unprojector};
use nalgebra::{Rotation3, Vector3};
use ndarray::{Array2, Array3, s};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn recipe() -> Recipe {
    Recipe {
        form: Form::Body(BodyForm { stored_points: 256, focus: 5.0 }),
        ..Recipe::of_frames(12, 36)
    }
}

fn performed(action: &str, seed: u64) -> Clip {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (_, motion) = Motion::actions().into_iter().find(|own| own.0 == action).unwrap();
    let camera = Camera::new([160, 120], [140.0; 2], [79.5, 59.5]).unwrap();
    let unprojector = Unprojector::new(camera, bodies::UNIT).unwrap();
    let points = |depth| {
        unprojector.unproject(Array2::from_shape_vec((120, 160), depth).unwrap().view()).unwrap()
    };
    Performance::random(Subject::random(rng), &motion, rng).render(camera).map(points).collect()
}

fn moved(clip: &Clip, change: impl Fn(Point) -> Point) -> Clip {
    clip.frames.iter().map(|frame| frame.iter().copied().map(&change)).collect()
}

fn input(clip: &Clip) -> Array3<f32> {
    recipe().input(&recipe().prepare(clip).unwrap(), 0).unwrap()
}

/// The mean distance between their joints, in body heights.
fn apart(a: &Array3<f32>, b: &Array3<f32>) -> f32 {
    (a - b).slice(s![.., ..JOINTS, ..3]).pow2().sum_axis(ndarray::Axis(2)).sqrt().mean().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn where_somebody_stands_and_faces_and_their_size_hardly_show(seed: u64, yaw in -0.6f32..0.6, size in 0.9f32..1.1) {
        let clip = performed("raise arm", seed);
        let turn = Rotation3::new(Vector3::y() * yaw);
        let elsewhere = moved(&clip, |point| (size * (turn * Vector3::from(point)) + Vector3::x()).into());
        let distance = apart(&input(&clip), &input(&elsewhere));
        prop_assert!(distance < 0.04, "{distance}");
    }

    #[test]
    fn a_mirrored_input_is_that_of_the_mirrored_clip(seed: u64) {
        let clip = performed("raise arm", seed);
        let (mut ours, theirs) = (input(&clip), input(&moved(&clip, |[x, y, z]| [-x, y, z])));
        let before = apart(&ours, &theirs);
        BodyForm::mirror(&mut ours).unwrap();
        prop_assert!(apart(&ours, &theirs) < 0.6 * before);
    }
}

#[test]
fn stillness_at_the_ends_is_left_out() {
    let clip = performed("bow", 1);
    let still = |frame: usize| vec![clip.frames[frame].clone(); 60];
    let padded = Clip {
        frames: [still(0), clip.frames.clone(), still(clip.frames.len() - 1)].concat(),
        fps: clip.fps,
    };
    let (plain, padded) = (input(&clip), input(&padded));
    assert!(apart(&plain, &padded) < 0.03);
    assert!((plain[[0, 0, 3]] - padded[[0, 0, 3]]).abs() < 0.04, "the duration is the action's");
}

#[test]
fn twins_are_found_by_hand_or_by_direction_and_other_classes_have_none() {
    let class = |action, mirrored: bool| {
        let side = if mirrored { -1.0 } else { 1.0 };
        (0..3)
            .map(|seed| {
                input(&moved(&performed(action, seed + 9 * u64::from(mirrored)), |[x, y, z]| {
                    [side * x, y, z]
                }))
            })
            .collect()
    };
    let actions = ["circle clockwise", "wave", "circle counter-clockwise", "bow", "punch", "kick"];
    let classes: Vec<_> = actions
        .map(|action| class(action, false))
        .into_iter()
        .chain([class("kick", true)])
        .collect();
    assert_eq!(mirror_classes(&classes).unwrap(), [2, 1, 0, 3, 4, 6, 5]);
}

#[test]
fn a_blend_takes_idle_limbs_whole_and_busy_ones_in_part() {
    let (waving, other) = (input(&performed("raise arm", 0)), input(&performed("kick", 1)));
    let mut blended = waving.clone();
    BodyForm::blend(&mut blended, &other, 0.25).unwrap();
    assert!(BodyForm::blend(&mut Array3::zeros((12, 19, 4)), &other, 0.25).is_err());
    let forearm = |of: &Array3<f32>, wrist: usize| {
        &of.slice(s![.., wrist, ..3]) - &of.slice(s![.., wrist - 1, ..3])
    };
    assert!((forearm(&blended, 10) - forearm(&other, 10)).abs().sum() < 1e-4);
    assert!(
        (forearm(&blended, 6) - 0.75 * forearm(&waving, 6) - 0.25 * forearm(&other, 6)).abs().sum()
            < 1e-4
    );
    assert_eq!(blended.slice(s![.., JOINTS.., ..]), waving.slice(s![.., JOINTS.., ..]));
}

#[test]
fn joints_are_stored_and_can_be_added_to_a_clip_without_them() {
    let (clip, recipe) = (performed("wave", 0), recipe());
    let prepared = recipe.prepare(&clip).unwrap();
    assert_eq!(PreparedClip::from_bytes(&prepared.to_bytes()).unwrap(), prepared);

    let mut storage = recipe.storage();
    let clips::Kept::Points { joints, .. } = &mut storage.kept else { panic!() };
    *joints = false;
    prepared.check_storage(storage).unwrap();
    let frames: Vec<_> = clip.frames.iter().map(|frame| storage.thin(frame).unwrap()).collect();
    let bare = storage.assemble(&frames, clip.fps).unwrap();
    assert!(
        recipe.input(&bare, 0).is_err() && recipe.storage().assemble(&frames, clip.fps).is_err()
    );
    assert!(apart(&recipe.input(&bare.with_joints().unwrap(), 0).unwrap(), &input(&clip)) < 0.01);
}

#[test]
fn any_clip_gives_a_finite_input_under_any_augmentation() {
    let all = Augmentation {
        limbs: 1.0,
        vigour: 2.0,
        tempo: 2.0,
        pause: 2.0,
        hide: 0.5,
        dropout: 0.9,
        ..Default::default()
    };
    let speck = Clip { frames: vec![vec![[0.0, 0.0, 2.0]]], fps: FILM_FPS };
    let gapped =
        Clip { frames: vec![vec![[9e6; 3]; 40], vec![], vec![], vec![[9e6; 3]]], fps: 1e-3 };
    for (clip, seed) in [speck, gapped, performed("kick", 0)]
        .iter()
        .flat_map(|clip| (0..6).map(move |seed| (clip, seed)))
    {
        let input = recipe().training_input(
            &recipe().prepare(clip).unwrap(),
            &all,
            ChaCha8Rng::seed_from_u64(seed),
        );
        assert!(input.unwrap().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn a_hand_an_animal_and_a_few_returns_are_no_body() {
    let shows = |clip: &Clip| recipe().prepare(clip).unwrap().shows_a_body();
    let person = performed("wave", 2);
    assert!(shows(&person));
    assert!(!shows(&moved(&person, |point| point.map(|metres| 0.12 * metres))));
    assert!(!shows(&person.frames.iter().map(|frame| frame.iter().copied().step_by(30)).collect()));
    // A trunk on four legs, seen from the side: a dog, and a horse.
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let mut point = |number: usize| {
        let (along, across) = (rng.random::<f32>(), rng.random::<f32>());
        let leg = [0.0, 0.15, 0.8, 0.95][number / 2 % 4] + 0.05 * across;
        if number.is_multiple_of(2) {
            [along, -0.3 * across, 3.0]
        } else {
            [leg, 0.45 * along, 3.0]
        }
    };
    let dog: Clip = (0..4).map(|_| (0..900).map(&mut point).collect::<Vec<_>>()).collect();
    assert!(!shows(&dog) && !shows(&moved(&dog, |point| point.map(|metres| 2.1 * metres))));
}
