//! Files of each format version, which every later release must still open. They are synthetic.

mod common;

use common::Scratch;
use std::fs;
use std::path::Path;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path() {
            folder if folder.is_dir() => copy(&folder, &to.join(entry.file_name())),
            file => drop(fs::copy(file, to.join(entry.file_name())).unwrap()),
        }
    }
}

#[cfg(feature = "train")]
const RESUME: &str = "train --data set --model run/config.toml --out run --resume";

fn version(number: u8) -> Scratch {
    let scratch = Scratch::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/{number}")),
        &scratch.path(""),
    );
    scratch
}

#[test]
fn version_1_of_a_prepared_set_and_a_model() {
    let scratch = version(1);
    let result = scratch.json("eval run --data set --f32");
    assert_eq!([&result["correct"], &result["total"]], [1, 2]);
    assert!((result["loss"].as_f64().unwrap() - 1.0899).abs() < 1e-3, "{result}");
}

#[test]
fn version_2_of_prepared_clips_with_channels_and_gaps() {
    let result = version(2).json("eval model.safetensors --data set --f32");
    assert_eq!([&result["correct"], &result["total"]], [2, 2]);
    assert!((result["loss"].as_f64().unwrap() - 0.2636).abs() < 1e-3, "{result}");
}

#[test]
fn version_3_of_prepared_clips_with_joints() {
    let result =
        version(3).json("eval model.safetensors --data set --split all --allow-trained --f32");
    assert!(
        result["correct"] == 3 && (result["loss"].as_f64().unwrap() - 0.4082).abs() < 1e-3,
        "{result}"
    );
}

#[test]
#[cfg(feature = "train")]
fn version_1_of_a_checkpoint() {
    let scratch = version(1);
    let result = scratch.json("eval run --data set");
    // The checkpoint is the last epoch's, so resuming it must give the same model again.
    fs::remove_file(scratch.path("run/model.safetensors")).unwrap();
    assert_eq!(scratch.json(RESUME), result);
}

/// The scores are those of the release that wrote the files.
#[test]
fn stored_and_built_in_models_keep_their_scores() {
    let scratch = version(1);
    scratch.write("bodymap.safetensors", version(3).read("model.safetensors"));
    let clips = ["bow", "kick", "wave"].map(|action| format!("clips/{action}.npz"));
    for (model, expected) in [
        (
            "pointmapnet.safetensors",
            [("kick", 0.4784), ("kick", 0.5354), ("circle clockwise", 0.3849)],
        ),
        ("sfcnet.safetensors", [("bow", 0.3843), ("kick", 0.8899), ("wave", 0.5913)]),
        // These two find their joints anew, and so also hold the built-in encoder fixed.
        ("bodymap.safetensors", [("bow", 0.559), ("kick", 0.671), ("wave", 0.783)]),
        ("everyday", [("bend", 0.786), ("kick", 0.792), ("wave", 0.853)]),
        ("3dv.safetensors", [("bow", 0.6853), ("kick", 0.8663), ("wave", 0.3491)]),
        (
            "pointmap-lite-msr",
            [("bend", 0.9158), ("forward kick", 0.9161), ("two hand wave", 0.2282)],
        ),
        ("pointmap-lite-utd", [("boxing", 0.1652), ("walk", 0.4871), ("boxing", 0.3156)]),
    ] {
        for (flag, most) in [(" --f32", 2e-3), ("", 2e-2)] {
            let found = scratch.lines(&format!("predict {model} {}{flag}", clips.join(" ")));
            assert_eq!(found.len(), expected.len());
            for (found, (label, score)) in found.iter().zip(expected) {
                let error = (found["score"].as_f64().unwrap() - score).abs();
                assert!(
                    found["label"] == label && error < most,
                    "{model}: {found}, not {label} {score}"
                );
            }
        }
    }
}

#[test]
#[cfg(feature = "train")]
fn a_checkpoint_past_the_end_of_its_epoch_is_refused() {
    let (scratch, key) = (version(1), br#"steps\":"#);
    let mut bytes = scratch.read("run/checkpoint.safetensors");
    let at = bytes.windows(key.len()).position(|window| window == key).unwrap();
    bytes[at + key.len()] = b'7';
    scratch.write("run/checkpoint.safetensors", bytes);
    scratch.fails(RESUME, "damaged");
}
