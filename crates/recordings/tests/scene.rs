//! A sensor's pose and its rate.

mod common;

use clips::{Recipe, Recorded};
use common::*;
use depth2cloud::Point;
use recordings::Source;
use std::path::Path;
use tempfile::tempdir;

/// Somebody lopsided, 3 m away.
const BODY: [Point; 4] = [[0.0, -0.8, 3.0], [0.5, 0.0, 2.8], [-0.1, 0.8, 3.1], [0.1, 0.4, 3.3]];

fn recorded(folder: &Path, scene: &str, axes: impl Fn(Point) -> Point) -> Source {
    open(&write(folder.join("cloud.npy"), npy("(4, 3)", BODY.map(axes).as_flattened())), scene)
}

/// What a model sees, from the top down and to a hundredth.
fn seen(source: &Source, level: bool) -> Vec<[i32; 3]> {
    let mut recipe = Recipe::of_frames(1, 4);
    recipe.sensing.level = level;
    let input = recipe.input(&source.prepare(recipe.storage()).unwrap(), 0).unwrap();
    let point =
        |p: ndarray::ArrayView1<f32>| [p[1], p[0], p[2]].map(|v| (v * 50.0 + 0.3).round() as i32);
    let mut points: Vec<_> = input.rows().into_iter().map(point).collect();
    points.sort_unstable();
    points
}

#[test]
fn any_mounting_gives_the_model_the_same_input() {
    let folder = tempdir().unwrap();
    let expected = seen(&recorded(folder.path(), "", |point| point), true);
    let tilted = |[x, y, z]: Point| [x, 0.6 * y - 0.8 * z, 0.8 * y + 0.6 * z];
    let mountings: [(_, &dyn Fn(Point) -> Point); 6] = [
        ("up = 'z'\nforward = 'y'", &|[x, y, z]| [x, z, -y]),
        ("up = 'z'", &|[x, y, z]| [z, -x, -y]),
        ("up = 'y'", &|[x, y, z]| [x, -y, -z]),
        ("mirror = true", &|[x, y, z]| [-x, y, z]),
        ("up = [0, -0.6, -0.8]", &tilted),
        ("floor = [0, -0.6, -0.8, 1]", &tilted),
    ];
    for (scene, axes) in mountings {
        assert_eq!(seen(&recorded(folder.path(), scene, axes), true), expected, "{scene}");
    }
}

#[test]
fn only_a_cloud_wholly_behind_is_turned_and_only_for_a_model_that_levels() {
    let folder = tempdir().unwrap();
    let behind = recorded(folder.path(), "up = 'y'", |[x, y, z]| [x, -y, -z]);
    assert_ne!(seen(&behind, true), seen(&behind, false));
    assert!(behind.summary().unwrap().mean.unwrap()[2] < -3.0);
    let clip = behind.prepare(Recipe::of_frames(1, 4).storage()).unwrap();
    assert_eq!(clip.measures().origin.kind, Recorded::TurnedClouds);
    let mut stored = Recipe::of_frames(1, 4);
    stored.sensing.level = false;
    assert!(stored.input(&clip, 0).unwrap_err().to_string().contains("levelled"));

    let around = recorded(folder.path(), "up = 'y'", |[x, y, z]| [x, -y, 3.05 - z]);
    assert_eq!(seen(&around, true), seen(&around, false));
}

#[test]
fn a_given_rate_outranks_timestamps_which_outrank_the_camera_files() {
    let folder = tempdir().unwrap();
    let json = r#"{"width": 1, "height": 1, "intrinsic_matrix": [1,0,0,0,1,0,0,0,1], "fps": 4}"#;
    let camera = &format!("camera = {:?}", write(folder.path().join("c.json"), json));
    for name in
        ["counted/1", "counted/2", "counted/4", "stamped/9.95", "stamped/10.0", "stamped/10.1"]
    {
        write(folder.path().join(format!("{name}.npy")), npy("(4, 3)", BODY.as_flattened()));
    }
    let seconds = |clip, scene| {
        let summary = open(&folder.path().join(clip), scene).summary().unwrap();
        assert_eq!(summary.missing_frames, 1);
        (summary.seconds * 1e3).round()
    };
    assert_eq!(
        ["", camera, "fps = 2"].map(|scene| seconds("counted", scene)),
        [133.0, 1000.0, 2000.0]
    );
    assert_eq!(
        ["", camera, "fps = 2"].map(|scene| seconds("stamped", scene)),
        [200.0, 200.0, 2000.0]
    );
}
