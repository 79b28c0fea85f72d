//! Each mistake gives one message that names it, a non-zero exit and no panic.
#![cfg(feature = "train")]

mod common;

use common::{Scratch, TRAIN};

#[test]
fn mistakes_on_the_command_line() {
    let scratch = Scratch::with_data();
    for (flags, expected) in [
        ("--split odd", "unknown split `odd`"),
        ("--set training.epoch=3", "unknown config key `training.epoch`"),
        ("--set network.encoder.levels.2.radius=1", "`network.encoder.levels.2.radius`"),
        ("--set training.epochs=many", "`training.epochs`"),
        ("--set network.maps=neither", "neither"),
        ("--set input.points=16", "`levels.0.centroids` must be from 1 to 16"),
        ("--set training.batch=1", "`training.batch`"),
        ("--epochs 0", "`training.epochs`"),
        ("--device cuda:99", "cannot use device `cuda:99`: "),
        ("--device gpu", "auto, cpu, cuda and cuda:N"),
        ("--camera kinnect", "kinnect"),
        ("--camera ntu", "160x120 but its camera is 512x424"),
        ("--depth-unit 0", "depth unit"),
        ("--set network.encoder.widths=[16384,16384,16384]", "past the limit"),
    ] {
        scratch.fails(&format!("{TRAIN} --out run {flags}"), expected);
        assert!(!scratch.path("run").exists());
    }
    scratch.fails("train --data nowhere --model pointmapnet --out run", "nowhere");
    scratch.fails("train --data data --model pointmapnt --out run", "`pointmapnt`");
    for command in
        ["train --out run --data data", "predict pointmap-lite-utd data/bow/synthetic-0-s01-t1"]
    {
        scratch.fails(&format!("{command} --depth-unit 1"), "another unit");
    }
    scratch.fails("predict nothing data", "nothing");
    scratch.fails("inspect nowhere", "nowhere");
    if !tch::Cuda::is_available() {
        scratch.fails(&format!("{TRAIN} --out run --device cuda"), "cannot use device `cuda`: ");
    }
}

#[test]
fn a_misspelt_key_in_a_config_file() {
    let scratch = Scratch::with_data();
    let train = "train --data data --model mine.toml --out run";
    scratch.write("mine.toml", "base = \"pointmapnet-small\"\n[training]\nepochz = 1\n");
    scratch.fails(train, "mine.toml: unknown config key `training.epochz`");
    scratch.edit("mine.toml", |text| format!("\u{feff}{}", text.replace("epochz", "epochs")));
    assert_eq!(scratch.json(train)["total"], 10);

    scratch.write("mine.toml", scratch.read("run/config.toml"));
    scratch.edit("mine.toml", |text| text.replace("head_width", "head_widht"));
    scratch.fails(train, "unknown field `head_widht`");
}

#[test]
fn a_damaged_test_clip_stops_the_run_before_it_starts() {
    let scratch = Scratch::new();
    scratch.write_msr();
    let clip = "data/a02_s10_e01_sdepth.bin";
    scratch.write(clip, &scratch.read(clip)[..5000]);
    scratch.fails(&format!("{TRAIN} --out run"), "a02_s10_e01_sdepth.bin: the file is cut short");
    assert!(!scratch.path("run").exists());

    scratch.write(clip, scratch.read("data/a02_s09_e01_sdepth.bin"));
    scratch.fails(&format!("{TRAIN} --out run"), "same content as the training clip");
}

#[test]
fn an_unknown_label_is_refused_before_any_clip_is_read() {
    let scratch = Scratch::with_data();
    scratch.json(&format!("{TRAIN} --out run --epochs 1"));
    scratch.write("data/unreadable.mat", "");
    scratch.edit("data/clips.csv", |table| format!("{table}unreadable.mat,juggle,new,test\n"));
    scratch.fails("eval run --data data", "labelled `juggle`");
    scratch.fails(&format!("{TRAIN} --out other"), "labelled `juggle`");
    scratch.fails("eval run/checkpoint.safetensors --data data", "a checkpoint, not a model");
}

#[test]
fn a_run_that_diverges_saves_no_model() {
    let scratch = Scratch::with_data();
    let reckless = "--set training.learning_rate=1000 --set training.weight_decay=100";
    scratch.fails(&format!("{TRAIN} --out run {reckless}"), "not finite");
    assert!(!scratch.path("run/model.safetensors").exists());
    let hasty = "--set training.learning_rate=100 --set training.weight_decay=0 --epochs 3";
    scratch.fails(&format!("{TRAIN} --out finite {hasty}"), "training diverged");
    assert!(!scratch.path("finite/model.safetensors").exists());
}
