//! No command writes over its inputs, or over a file of another kind.
#![cfg(feature = "train")]

mod common;

use common::{Scratch, TRAIN};

#[test]
fn eval_replaces_only_its_own_exports() {
    let scratch = Scratch::with_data();
    scratch.json(&format!("{TRAIN} --out run --epochs 1"));
    scratch.write_array("cloud.npy", "(4, 3)", &[1.0; 12]);
    scratch.write("notes.csv", "clip,label,predicted,score,label_score,my remarks\n");
    for flag in ["--predictions", "--features"] {
        for file in ["data/clips.csv", "run/model.safetensors", "cloud.npy", "notes.csv"] {
            let before = scratch.read(file);
            scratch.fails(&format!("eval run --data data {flag} {file}"), "would overwrite");
            assert!(scratch.read(file) == before, "{flag} {file}");
        }
    }
    scratch.fails("eval run --data data --features data/bow/synthetic-0-s01-t1/f.npy", "join");
    scratch.fails("eval run --data data --predictions both --features ./both", "the same file");

    let export = "eval run --data data --predictions p.csv --features f.npy";
    scratch.json(export);
    let sizes = || ["p.csv", "f.npy"].map(|file| scratch.read(file).len());
    let before = sizes();
    scratch.json(&format!("{export} --split all --allow-trained"));
    assert!(sizes()[0] > before[0] && sizes()[1] > before[1]);
    scratch.fails("eval run --data data --predictions f.npy", "not a table of predictions");
}

#[test]
fn an_export_does_not_become_part_of_the_data_set() {
    let scratch = Scratch::new();
    scratch.write_clouds("data/wave/1.npy", &common::leaning(0, 4, 1.7, 0.5));
    let eval = "eval pointmap-lite-utd --data data --split all";
    scratch.fails(&format!("{eval} --features data/wave/f.npy"), "join");
    scratch.fails(&format!("{eval} --predictions data/clips.csv"), "join");
    scratch.json(&format!("{eval} --predictions data/p.csv --features f.npy"));
}

#[test]
fn inspect_replaces_only_its_own_pictures() {
    let scratch = Scratch::with_data();
    let [clip, other] = ["bow", "kick"].map(|action| format!("data/{action}/synthetic-0-s01-t1"));
    for flag in ["--preview", "--dmi", "--dmm"] {
        for file in [&format!("{other}/0001.png"), "data/camera.json"] {
            let before = scratch.read(file);
            scratch.fails(&format!("inspect {clip} {flag} {file}"), "would overwrite");
            assert!(scratch.read(file) == before, "{flag} {file}");
        }
        scratch.json(&format!("inspect {clip} {flag} picture.png"));
    }
    scratch.fails(&format!("inspect data --preview {other}/new.png"), "join");
}

#[test]
fn a_changed_byte_in_a_stored_file_is_noticed() {
    let scratch = Scratch::with_data();
    let train = format!("{TRAIN} --out run --epochs 1 --resume");
    scratch.json(&train);
    scratch.json("prepare --data data --model pointmapnet-small --out set");
    let label = |bytes: &[u8]| bytes.windows(4).position(|window| window == b"kick").unwrap();
    let weight = |bytes: &[u8]| bytes.len() - 400;
    for (file, line, place) in [
        ("run/model.safetensors", "eval run --data data", weight as fn(&[u8]) -> usize),
        ("run/model.safetensors", "eval run --data data", label),
        ("run/checkpoint.safetensors", &train, weight),
        ("run/checkpoint.safetensors", &train, label),
        ("set/prepared.json", "eval run --data set", label),
    ] {
        let sound = scratch.read(file);
        let mut damaged = sound.clone();
        damaged[place(&sound)] ^= 1;
        scratch.write(file, damaged);
        scratch.fails(line, "its checksum does not match");
        scratch.write(file, sound);
    }
}
