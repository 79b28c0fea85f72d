//! Sensors' own files. `benches/sensor_fixtures.py` writes those in `files`, all of one clip.
#![cfg(feature = "sensors")]

mod common;

use common::*;
use recordings::{Frames, Recording, Scene};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::tempdir;

const CAMERA: &str = r#"{"width": 20, "height": 18, "intrinsic_matrix": [10,0,0,0,10,0,0,0,1]}"#;
const DEPTH: &str = "topic = '/camera/depth/image_raw'";

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)
}

fn expected() -> Vec<Vec<[i32; 3]>> {
    let point = |t, v, u| [u, v, 10].map(|slope| slope * (1000 + 100 * t + 10 * v + u));
    (0..3).map(|t| (0..17 * (t + 1)).map(|at| point(t, at / 17, at % 17)).collect()).collect()
}

fn assert_is_the_clip(path: &Path, scene: &str) {
    let source = open(path, scene);
    assert_eq!(rounded(&source), expected(), "{path:?} {scene}");
    let summary = source.summary().unwrap();
    assert_eq!((summary.missing_frames, (summary.seconds * 1e3).round()), (1, 400.0), "{path:?}");
}

#[test]
fn a_bag_brings_its_camera_unit_and_times() {
    for name in ["bz2.bag", "lz4.bag", "storage", "message", "file", "storage/storage.mcap"] {
        assert_is_the_clip(&file(name), "");
        assert!(!recordings::layout::is_dataset(&file(name)));
    }
    for name in ["all.bag", "mcap", "sqlite3"] {
        for topic in ["depth/image_raw", "depth/image", "depth/image_raw/compressedDepth"] {
            assert_is_the_clip(&file(name), &format!("topic = 'camera/{topic}'"));
        }
        let radar = "topic = '/radar/points'";
        assert_is_the_clip(&file(name), radar);
        assert_eq!(channel(&open(&file(name), radar), "velocity", 3).unwrap(), [-1.0, 0.0, 1.0]);
    }
}

#[test]
fn topics_are_listed_unless_one_fits() {
    for scene in ["", "topic = 'other'"] {
        let message = refusal(&file("all.bag"), scene);
        assert!(
            message.contains("/camera/depth/image, ") && message.contains("/radar/points"),
            "{message}"
        );
        assert!(!message.contains("color") && !message.contains("/ir/"), "{message}");
    }
    assert!(refusal(&file("mcap"), "topic = '/camera/color/image_raw'").contains("mono8"));
}

#[test]
fn only_a_camera_that_is_named_outranks_a_bags_own() {
    let folder = tempdir().unwrap();
    write(folder.path().join("camera.json"), CAMERA.replace("10", "20"));
    let bag = write(folder.path().join("take.bag"), fs::read(file("lz4.bag")).unwrap());
    assert_eq!(rounded(&open(&bag, "")), expected());
    write(folder.path().join("dataset.toml"), "camera = 'camera.json'\ndepth_unit = 0.002");
    assert_eq!(rounded(&open(&bag, ""))[0][1], [1001, 0, 20020]);
}

#[test]
fn a_stretch_of_a_bag_is_found_by_its_seconds() {
    let recording = Recording::at(&file("bz2.bag"), &Scene::default()).unwrap();
    assert_eq!(
        [0.0, 0.1, 0.15, 0.3, 1.0].map(|s| recording.frames_before(s).unwrap()),
        [0, 1, 2, 2, 3]
    );
    assert!(recording.frames_before(2.0).unwrap_err().to_string().contains("lasts only 0.40 s"));
    let stretch =
        open(&file("bz2.bag"), "").stretch(recording.into(), Frames { start: 1, end: Some(2) });
    assert_eq!(rounded(&stretch), expected()[1..2]);
}

#[test]
fn mkv_exr_and_raw_frames_give_the_same_points() {
    let folder = tempdir().unwrap();
    let scene = &format!("camera = {:?}", write(folder.path().join("c.json"), CAMERA));
    assert_is_the_clip(&file("kinect.mkv"), scene);
    assert_eq!(rounded(&open(&file("exr"), scene)), expected());

    for (t, points) in expected().iter().enumerate() {
        let mut pixels = [0u16; 360];
        points
            .iter()
            .enumerate()
            .for_each(|(at, p)| pixels[at / 17 * 20 + at % 17] = p[2] as u16 / 10);
        write(folder.path().join(format!("raw/{t}_Depth.raw")), bytemuck::cast_slice(&pixels));
        write(folder.path().join(format!("raw/{t}_Depth.png")), "a coloured picture");
        write(folder.path().join(format!("raw/{t}_Depth_metadata.csv")), "Stream,Depth");
    }
    let raw = folder.path().join("raw");
    assert_eq!(rounded(&open(&raw, &format!("{scene}\ndepth_unit = 0.001"))), expected());
    assert!(refusal(&raw, "camera = 'utd'").contains("it has 720 bytes"));
}

#[test]
fn a_damaged_file_is_an_error_or_some_clip_and_a_short_one_is_an_error() {
    let folder = tempdir().unwrap();
    let scene = format!("{DEPTH}\ncamera = {:?}", write(folder.path().join("c.json"), CAMERA));
    for name in [
        "all.bag",
        "lz4.bag",
        "mcap/mcap.mcap",
        "storage/storage.mcap",
        "sqlite3/sqlite3.db3",
        "kinect.mkv",
        "exr/0.exr",
    ] {
        let (bytes, path) =
            (fs::read(file(name)).unwrap(), folder.path().join(file(name).file_name().unwrap()));
        for part in 0..8 {
            assert!(
                open(&write(&path, &bytes[..bytes.len() * part / 8]), &scene).read().is_err(),
                "{name}"
            );
        }
        for at in (0..bytes.len()).step_by(bytes.len() / 60) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0xf0;
            if let Ok(clip) = open(&write(&path, damaged), &scene).read() {
                assert!(clip.frames.len() <= 4, "{name} {at}");
            }
        }
    }
}

#[test]
fn camera_info_is_read_as_the_calibrator_opencv_and_an_echo_write_it() {
    let folder = tempdir().unwrap();
    let matrix = |name, data| format!("{name}:\n  rows: 1\n  data: [{data}]\n");
    let (k, d) = ("10, 0, 9, 0, 11., 8, 0, 0, 1", "-0.2, 0, 0, 1e-3, 0");
    let saved = format!(
        "image_width: 20\nimage_height: 18\n{}{}",
        matrix("camera_matrix", k),
        matrix("distortion_coefficients", d)
    );
    let opencv = format!("%YAML:1.0\n---\n{}", saved.replace(":\n", ": !!opencv-matrix\n"));
    let echo = format!(
        "height: 18\nwidth: 20\ndistortion_model: \"plumb_bob\"\nD: [{d}]\nK: [{k}]\n---\n"
    );
    let lens = depth2cloud::Lens::Brown([-0.2, 0.0, 0.0, 1e-3, 0.0, 0.0, 0.0, 0.0]);
    let expected =
        depth2cloud::Camera::calibrated([20, 18], [10.0, 11.0], [9.0, 8.0], lens).unwrap();
    for text in [saved, opencv, echo] {
        let scene = format!("camera = {:?}", write(folder.path().join("c.yaml"), &text));
        assert_eq!(open(&file("exr"), &scene).unprojector().unwrap().camera(), expected, "{text}");
    }
}
