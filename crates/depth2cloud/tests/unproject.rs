//! Cameras and unprojection, through the public interface.

use approx::assert_abs_diff_eq;
use depth2cloud::{Calibration, Camera, Unprojector};
use ndarray::{Array2, ShapeBuilder, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn millimetres(width: usize, height: usize) -> Unprojector {
    Unprojector::new(Camera::new([width, height], [2.0, 4.0], [1.0, 0.0]).unwrap(), 0.001).unwrap()
}

#[test]
fn the_far_limit_is_in_metres_for_every_type() {
    let unprojector = millimetres(2, 1).with_range(0.0, 3.0).unwrap();
    let expected = [[-0.5, 0.0, 1.0]];
    assert_eq!(unprojector.unproject(array![[1000u16, 5000]].view()).unwrap(), expected);
    assert_eq!(unprojector.unproject(array![[1000f32, 5000.0]].view()).unwrap(), expected);
}

#[test]
fn values_that_are_no_reading_give_no_point() {
    let frame = array![[0.0, -1.0, f32::NAN], [f32::INFINITY, 0.0, 2000.0]];
    assert_eq!(millimetres(3, 2).unproject(frame.view()).unwrap(), [[1.0, 0.5, 2.0]]);
}

#[test]
fn a_frame_of_another_size_is_refused_naming_both() {
    let error = millimetres(3, 2).unproject(Array2::<u16>::zeros((3, 2)).view()).unwrap_err();
    assert_eq!(error.to_string(), "the image is 2x3 but its camera is 3x2");
}

#[test]
fn impossible_cameras_and_units_are_refused() {
    assert!(Camera::new([0, 4], [1.0; 2], [0.0; 2]).is_err());
    assert!(Camera::new([usize::MAX; 2], [1.0; 2], [0.0; 2]).is_err());
    assert!(Camera::new([4, 4], [0.0, 1.0], [0.0; 2]).is_err());
    assert!(Camera::new([4, 4], [1.0; 2], [f32::NAN, 0.0]).is_err());
    for unit in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Unprojector::new(millimetres(1, 1).camera(), unit).is_err());
    }
    assert!(millimetres(1, 1).with_range(2.0, f32::NAN).is_err());
}

#[test]
fn a_matrix_reads_the_same_by_columns_or_rows() {
    let read = |matrix: &str| {
        let json = format!(r#"{{"width": 64, "height": 48.0, "intrinsic_matrix": [{matrix}]}}"#);
        Calibration::from_open3d_json(&json)
    };
    let camera = Camera::new([64, 48], [50.0, 51.0], [31.5, 23.5]).unwrap();
    let expected = Calibration { camera, unit: None, fps: None };
    assert_eq!(read("50, 0, 0, 0, 51, 0, 31.5, 23.5, 1").unwrap(), expected);
    assert_eq!(read("50, 0, 31.5, 0, 51, 23.5, 0, 0, 1").unwrap(), expected);
    assert!(read("50, 3, 0, 0, 51, 0, 31.5, 23.5, 1").is_err());

    let with_unit = Calibration { camera, unit: Some(0.25), fps: None };
    let json = with_unit.to_open3d_json().unwrap();
    assert_eq!(Calibration::from_open3d_json(&json).unwrap(), with_unit);
}

fn sparse_frame() -> impl Strategy<Value = Array2<u16>> {
    (1..12usize, 1..50usize, 1..40u32).prop_flat_map(|(height, width, background)| {
        let value = prop_oneof![background => Just(0u16), 4 => 1..8000u16];
        prop::collection::vec(value, height * width)
            .prop_map(move |values| Array2::from_shape_vec((height, width), values).unwrap())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn each_point_projects_back_to_its_pixel(
        frame in sparse_frame(),
        focal in [50f32..900.0, 50f32..900.0],
        centre in [0f32..50.0, 0f32..12.0],
    ) {
        let camera = Camera::new([frame.ncols(), frame.nrows()], focal, centre)?;
        let cloud = Unprojector::new(camera, 0.001)?.unproject(frame.view())?;
        let pixels: Vec<_> = frame.indexed_iter().filter(|(_, depth)| **depth > 0).collect();
        prop_assert_eq!(cloud.len(), pixels.len());
        for (point, ((v, u), &depth)) in cloud.into_iter().zip(pixels) {
            let pixel = camera.project(point.into());
            assert_abs_diff_eq!(pixel.x, u as f32, epsilon = 1e-3);
            assert_abs_diff_eq!(pixel.y, v as f32, epsilon = 1e-3);
            assert_abs_diff_eq!(point[2], f32::from(depth) / 1000.0, epsilon = 1e-5);
        }
    }

    #[test]
    fn memory_order_and_type_change_nothing(frame in sparse_frame()) {
        let unprojector = millimetres(frame.ncols(), frame.nrows());
        let by_columns = Array2::from_shape_fn(frame.dim().f(), |at| f64::from(frame[at]));
        let expected = unprojector.unproject(frame.view())?;
        prop_assert_eq!(unprojector.unproject(by_columns.view())?, expected);
    }
}
