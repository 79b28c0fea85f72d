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

const RESUME: &str = "train --data set --model run/config.toml --out run --resume";

fn version_1() -> Scratch {
    let scratch = Scratch::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1"), &scratch.path(""));
    scratch
}

#[test]
fn version_1_of_a_prepared_set_a_model_and_a_checkpoint() {
    let scratch = version_1();
    let result = scratch.json("eval run --data set");
    assert_eq!([&result["correct"], &result["total"]], [1, 2]);
    assert!((result["loss"].as_f64().unwrap() - 1.0899).abs() < 1e-3, "{result}");

    // The checkpoint is the last epoch's, so resuming it must give the same model again.
    fs::remove_file(scratch.path("run/model.safetensors")).unwrap();
    assert_eq!(scratch.json(RESUME), result);
}

#[test]
fn a_checkpoint_past_the_end_of_its_epoch_is_refused() {
    let (scratch, key) = (version_1(), br#"steps\":"#);
    let mut bytes = scratch.read("run/checkpoint.safetensors");
    let at = bytes.windows(key.len()).position(|window| window == key).unwrap();
    bytes[at + key.len()] = b'7';
    scratch.write("run/checkpoint.safetensors", bytes);
    scratch.fails(RESUME, "damaged");
}
