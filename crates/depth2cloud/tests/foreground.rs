//! Cutting people out of their room.

use approx::assert_abs_diff_eq;
use depth2cloud::nalgebra::Vector3;
use depth2cloud::{
    BackgroundLearner, Camera, Error, Floor, Foreground, Plane, Point, Room, Unprojector, Up,
};
use ndarray::{Array2, s};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

const UPS: [&str; 6] = ["x", "-x", "y", "-y", "z", "-z"];

fn unprojector() -> Unprojector {
    Unprojector::new(Camera::new([80, 60], [60.0; 2], [39.5, 29.5]).unwrap(), 1.0).unwrap()
}

/// A noisy wall, a floor 1 m below the camera and a cupboard.
fn empty_room(wall: f32, seed: u64) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_fn((60, 80), |(v, u)| {
        let floor = 60.0 / (v as f32 - 29.5).max(1e-3);
        let depth = floor.min(if u < 15 && v > 20 { 3.0 } else { wall });
        if rng.random_bool(0.03) { 0.0 } else { depth + rng.random_range(-0.015..0.015) }
    })
}

fn with_person(mut frame: Array2<f32>) -> Array2<f32> {
    frame.slice_mut(s![10..48, 36..44]).fill(2.5);
    frame
}

fn extract(room: Room, frame: &Array2<f32>) -> (Vec<Point>, bool) {
    let (mut foreground, mut cloud) = (Foreground::new(unprojector(), room).unwrap(), Vec::new());
    foreground.extract(frame.view(), &mut cloud).unwrap();
    (cloud, foreground.is_stale())
}

#[test]
fn a_learnt_background_leaves_the_person_and_tells_when_it_is_stale() {
    let mut learner = BackgroundLearner::new(unprojector());
    (0..100).for_each(|seed| learner.push(empty_room(4.0, seed).view()).unwrap());
    let room = Room { background: Some(Arc::new(learner.finish())), ..Room::default() };
    let person = unprojector().unproject(with_person(Array2::zeros((60, 80))).view()).unwrap();

    let mut frame = with_person(empty_room(4.0, 200));
    frame.slice_mut(s![3..5, 70..72]).fill(1.0);
    frame[(20, 44)] = 1.5;
    assert_eq!(extract(room.clone(), &frame), (person, false));
    assert_eq!(extract(room.clone(), &empty_room(4.0, 201)), (vec![], false));
    assert!(extract(room.clone(), &empty_room(4.5, 202)).1);
    assert!(extract(room.clone(), &empty_room(2.0, 203)).1);
    assert!(matches!(room.clone().crop(&mut vec![]), Err(Error::BackgroundOfClouds)));
}

#[test]
fn the_floor_is_found_under_a_tilted_camera_and_not_in_a_wall() {
    let cloud = unprojector().unproject(with_person(empty_room(4.0, 0)).view()).unwrap();
    for pitch in [-0.5f32, 0.0, 0.6] {
        let (sin, cos) = pitch.sin_cos();
        let tilt = |[x, y, z]: Point| [x, cos * y - sin * z, sin * y + cos * z];
        let floor = Plane::floor_of(&cloud.iter().copied().map(tilt).collect::<Vec<_>>()).unwrap();
        assert_abs_diff_eq!(floor.height([0.0; 3]), 1.0, epsilon = 0.02);
        assert_abs_diff_eq!(floor.height(tilt([1.0, 1.0, 3.5])), 0.0, epsilon = 0.02);
    }
    let wall = unprojector().unproject(Array2::from_elem((60, 80), 3.0).view()).unwrap();
    assert!(matches!(Plane::floor_of(&wall), Err(Error::NoFloor)));
    assert!(matches!(Plane::floor_of(&[]), Err(Error::NoFloor)));

    let (floor, range, bodies) = (Some(Floor::Find), Some([0.0, 3.5]), Some(1));
    let mut frame = with_person(empty_room(4.0, 0));
    frame.slice_mut(s![20..35, ..15]).fill(4.0);
    let (person, _) = extract(Room { floor, range, bodies, ..Room::default() }, &frame);
    assert!(person.len() == 38 * 8 && person.iter().all(|point| point[2] == 2.5));
}

#[test]
fn each_up_axis_is_a_rotation_that_ends_with_y_down() {
    for name in UPS {
        let up: Up = name.parse().unwrap();
        let axis = "xyz".find(&name[name.len() - 1..]).unwrap();
        let upward = Vector3::ith(axis, if name.starts_with('-') { -1.0 } else { 1.0 });
        assert_eq!(up.upright(upward.into()), [0.0, -1.0, 0.0]);
        let [x, y, z] =
            [0, 1, 2].map(|axis| Vector3::from(up.upright(Vector3::ith(axis, 1.0).into())));
        assert_eq!(x.cross(&y), z);
    }
    assert!("up".parse::<Up>().is_err());
}

/// The size of the patch that holds `pixel`, which is cleared.
fn flood(mask: &mut Array2<bool>, (v, u): (usize, usize)) -> usize {
    if !mask.get_mut((v, u)).is_some_and(std::mem::take) {
        return 0;
    }
    let around = (0..9).map(|at| ((v + at / 3).wrapping_sub(1), (u + at % 3).wrapping_sub(1)));
    1 + around.map(|pixel| flood(mask, pixel)).sum::<usize>()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_frames_limits_keep_what_they_would_keep_of_its_cloud(
        up in 0..6usize,
        low in [-2f32..0.0, -2f32..0.0, -2f32..3.0],
        sides in [0.5f32..4.0, 0.5f32..4.0, 0.5f32..4.0],
        plane in [-0.3f32..0.3, -1f32..-0.5, -0.3f32..0.3, 0f32..3.0],
    ) {
        let mut room = Room {
            up: UPS[up].parse()?,
            bounds: Some([low, [0, 1, 2].map(|axis| low[axis] + sides[axis])]),
            floor: Some(Floor::At(Plane::new(plane)?)),
            min_area: Some(0.0),
            ..Room::default()
        };
        let frame = with_person(empty_room(4.0, 0));
        let mut expected = unprojector().unproject(frame.view())?;
        room.crop(&mut expected)?;
        prop_assert_eq!(extract(room, &frame).0, expected);
    }

    #[test]
    fn patches_are_those_of_a_flood_fill(seed: u64, density in 0.05..0.4, least in 1..9usize, most in 1..99usize) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut mask = Array2::from_shape_simple_fn((60, 80), || rng.random_bool(density));
        let (min_area, bodies) = (Some((least as f32 - 0.5) / 3600.0), Some(most));
        let (cloud, _) = extract(Room { min_area, bodies, ..Room::default() }, &mask.mapv(f32::from));
        let mut sizes: Vec<_> = (0..4800).map(|at| flood(&mut mask, (at / 80, at % 80))).collect();
        sizes.sort();
        prop_assert_eq!(cloud.len(), sizes.iter().rev().take(most).filter(|&&size| size >= least).sum::<usize>());
    }
}
