//! Lenses, mountings and levelling.

use approx::assert_abs_diff_eq;
use depth2cloud::nalgebra::{Point3, Rotation3, Vector3};
use depth2cloud::{
    BackgroundLearner, Calibration, Camera, Direction, Foreground, Lens, Point, Room, Unprojector,
};
use ndarray::Array2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn camera(lens: Lens) -> Camera {
    Camera::calibrated([640, 480], [500.0, 510.0], [320.0, 240.0], lens).unwrap()
}

#[test]
fn a_lens_bends_rays_as_opencv_does() {
    for (lens, pixel) in [
        (Lens::Brown([-0.3, 0.1, 0.002, -0.003, 0.01, 0.05, 0.02, 0.01]), [536.5011, 63.25146]),
        (Lens::Fisheye([0.1, -0.05, 0.02, 0.01]), [548.58544, 53.47428]),
    ] {
        let found = camera(lens).project(Point3::new(1.0, -0.8, 2.0));
        assert_abs_diff_eq!(found.coords.as_slice(), &pixel[..], epsilon = 1e-3);
        assert_abs_diff_eq!(
            camera(lens).ray(pixel[0], pixel[1]).as_slice(),
            &[0.5, -0.4, 1.0][..],
            epsilon = 1e-5
        );
        let calibration = Calibration { camera: camera(lens), unit: None, fps: Some(15.0) };
        assert_eq!(
            Calibration::from_open3d_json(&calibration.to_open3d_json().unwrap()).unwrap(),
            calibration
        );
    }
    assert!(Lens::named("Inverse Brown Conrady", &[0.1]).is_err());
    assert_eq!(Lens::named("Inverse Brown Conrady", &[0.0; 5]).unwrap(), Lens::Pinhole);
}

#[test]
fn pixels_beyond_a_lenss_fold_give_no_point() {
    let camera = camera(Lens::named("", &[-0.5]).unwrap());
    let cloud = Unprojector::new(camera, 1.0)
        .unwrap()
        .unproject(Array2::<f32>::ones((480, 640)).view())
        .unwrap();
    // r (1 - r² / 2) is greatest at r² = 2/3.
    assert!(cloud.len() > 200_000 && cloud.iter().all(|p| p[0] * p[0] + p[1] * p[1] < 0.667));
}

#[test]
fn a_centre_outside_the_picture_is_refused() {
    for centre in [[640.0, 480.0], [319.5, 239.5], [-3.0, 100.0]] {
        let refused = Camera::calibrated([320, 240], [525.0; 2], centre, Lens::Pinhole);
        assert!(refused.unwrap_err().to_string().contains("another resolution"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn each_point_projects_back_to_its_pixel(k1 in -0.2f32..0.4, k2 in 0f32..0.2, p in -0.01f32..0.01) {
        let lens = Lens::named("plumb_bob", &[k1, k2, p, -p]).unwrap();
        let camera = Camera::calibrated([40, 30], [35.0; 2], [19.0, 15.0], lens).unwrap();
        let frame = Array2::from_elem((30, 40), 2.0);
        let cloud = Unprojector::new(camera, 1.0).unwrap().unproject(frame.view()).unwrap();
        prop_assert_eq!(cloud.len(), 1200);
        for (at, point) in cloud.into_iter().enumerate() {
            let pixel = camera.project(point.into());
            prop_assert!((pixel.x - (at % 40) as f32).hypot(pixel.y - (at / 40) as f32) < 1e-3);
        }
    }

    #[test]
    fn up_and_forward_undo_any_mounting(turn in proptest::array::uniform3(-3f32..3.0), mirror: bool) {
        let mounting = Rotation3::new(turn.into());
        let direction = |vector: Point| Direction::new((mounting * Vector3::from(vector)).into()).unwrap();
        let (up, forward) = (direction([0.0, -2.0, 0.0]).into(), Some(direction([0.0, 0.5, 1.0])));
        let mut cloud = vec![(mounting * Vector3::new(1.0, 2.0, 3.0)).into()];
        Room { up, forward, mirror, ..Room::default() }.crop(&mut cloud).unwrap();
        assert_abs_diff_eq!(cloud[0][..], [if mirror { -1.0 } else { 1.0 }, 2.0, 3.0][..], epsilon = 1e-4);
    }

    #[test]
    fn a_backgrounds_floor_levels_the_scene(pitch in 0.3f32..1.1, roll in -0.1f32..0.1) {
        let camera = Camera::new([80, 60], [60.0; 2], [39.5, 29.5]).unwrap();
        let mounting = Rotation3::from_euler_angles(-pitch, 0.0, roll);
        // The floor is 2.4 m below the camera, and a wall 6 m before it.
        let picture = |table: bool| Array2::from_shape_fn((60, 80), |(v, u)| {
            let ray = mounting * camera.ray(u as f32, v as f32);
            let below = if table && (25..45).contains(&v) && (30..50).contains(&u) { 1.2 } else { 2.4 };
            (below / ray.y.max(1e-3)).min(6.0 / ray.z.max(1e-3))
        });
        let unprojector = Unprojector::new(camera, 1.0).unwrap();
        let mut learner = BackgroundLearner::new(unprojector.clone());
        learner.push(picture(false).view()).unwrap();
        let room = Room { background: Some(learner.finish().into()), level: true, ..Room::default() };
        let mut table = Vec::new();
        Foreground::new(unprojector, room).unwrap().extract(picture(true).view(), &mut table).unwrap();
        prop_assert!(table.len() > 300 && table.iter().all(|point| (point[1] - 1.2).abs() < 0.03));
    }
}
