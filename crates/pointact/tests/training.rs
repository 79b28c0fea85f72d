//! Training, scoring and resuming, with real processes.
#![cfg(feature = "train")]

mod common;

use common::{Scratch, TRAIN, start_until};
use std::collections::HashMap;
use std::fs;
use tch::Tensor;

#[test]
fn a_model_learns_and_its_file_alone_repeats_its_score() {
    let scratch = Scratch::new();
    scratch.json("synth --out data --subjects 6 --takes 2");
    let trained = scratch.json(&format!("{TRAIN} --out run --epochs 25"));
    assert_eq!((&trained["dataset"], &trained["total"]), (&"synthetic".into(), &40.into()));
    assert!(trained["accuracy"].as_f64().unwrap() >= 0.6, "chance is 0.1: {trained}");
    assert_eq!(scratch.read("run/metrics.jsonl").iter().filter(|&&byte| byte == b'\n').count(), 25);

    fs::rename(scratch.path("run/model.safetensors"), scratch.path("model")).unwrap();
    fs::remove_dir_all(scratch.path("run")).unwrap();
    assert_eq!(scratch.json("eval model --data data"), trained);

    let table = String::from_utf8(scratch.read("data/clips.csv")).unwrap();
    let rows: Vec<Vec<_>> = table
        .lines()
        .filter(|row| row.ends_with(",test"))
        .map(|row| row.split(',').collect())
        .collect();
    let clips: Vec<_> = rows.iter().map(|row| format!("data/{}", row[0])).collect();
    let predictions = scratch.lines(&format!("predict model {}", clips.join(" ")));
    let right = predictions.iter().zip(&rows).filter(|(found, row)| found["label"] == row[1]);
    assert_eq!(trained["correct"], right.count());
    assert_eq!(scratch.json(&format!("predict model {}", clips[7])), predictions[7]);
}

#[test]
fn one_seed_gives_one_model() {
    let scratch = Scratch::with_data();
    let model = |out: &str, flags: &str| {
        scratch.json(&format!("{TRAIN} --device cpu --out {out} --epochs 2 --threads 2 {flags}"));
        scratch.read(&format!("{out}/model.safetensors"))
    };
    let first = model("cold-cache", "--seed 4");
    assert!(first == model("warm-cache", "--seed 4"));
    assert!(first != model("other-seed", "--seed 5"));
    scratch.json(
        "train --data data --model cold-cache/config.toml --device cpu --out again --threads 2",
    );
    assert!(first == scratch.read("again/model.safetensors"));
}

#[test]
fn a_killed_run_resumes_to_the_same_weights() {
    let scratch = Scratch::with_data();
    let train =
        |out: &str| format!("{TRAIN} --device cpu --epochs 60 --set training.batch=4 --out {out}");
    let unbroken = scratch.json(&train("unbroken"));

    let mut child = start_until(scratch.command(&train("run")), "epoch   3");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!scratch.path("run/model.safetensors").exists());

    let resume = format!("{} --resume", train("run"));
    let frame = "data/bow/synthetic-0-s01-t1/0009.png";
    let original = scratch.read(frame);
    scratch.write(frame, scratch.read("data/bow/synthetic-0-s01-t1/0001.png"));
    scratch.fails(&resume, "the training clips, their labels");
    scratch.write(frame, original);

    let resumed = scratch.command(&resume).output().unwrap();
    assert!(
        resumed.status.success()
            && !String::from_utf8(resumed.stderr).unwrap().contains("epoch   3")
    );
    for file in ["model.safetensors", "metrics.jsonl"] {
        assert!(scratch.read(&format!("run/{file}")) == scratch.read(&format!("unbroken/{file}")));
    }
    assert_eq!(scratch.json(&resume), unbroken);
}

#[test]
fn an_earlier_run_is_never_overwritten() {
    let scratch = Scratch::with_data();
    let train = format!("{TRAIN} --out run --epochs 1");
    let result = scratch.json(&train);
    let stamps = || {
        ["config.toml", "metrics.jsonl", "checkpoint.safetensors", "model.safetensors"]
            .map(|file| fs::metadata(scratch.path("run").join(file)).unwrap().modified().unwrap())
    };
    let before = stamps();
    scratch.fails(&train, "run holds an earlier run");
    scratch.fails(&format!("{train} --resume --seed 9"), "`training.seed` was 0, and is now 9");
    assert_eq!(scratch.json(&format!("{train} --resume")), result);

    let lock = fs::File::open(scratch.path("run/.lock")).unwrap();
    lock.lock().unwrap();
    scratch.fails(&format!("{train} --resume"), "in use by another process");
    assert_eq!(stamps(), before);
}

#[test]
fn five_clips_in_batches_of_two_are_all_trained_on_and_scored() {
    let scratch = Scratch::with_data();
    scratch.edit("data/clips.csv", |table| {
        let rows: Vec<_> = table.split_inclusive('\n').collect();
        [&rows[..6], &rows[11..16]].concat().concat()
    });
    let result = scratch.json(&format!("{TRAIN} --out run --epochs 2 --set training.batch=2"));
    assert_eq!(result["total"], 5);
}

#[test]
fn every_ablation_is_a_config_value() {
    let scratch = Scratch::with_data();
    let mut sizes = Vec::new();
    for (maps, blocks) in
        ["both", "appearance", "motion"].into_iter().flat_map(|m| [(m, 1), (m, 0)])
    {
        let out = format!("{maps}-{blocks}");
        let flags = format!("--set network.maps={maps} --set network.mixer.blocks={blocks}");
        assert_eq!(scratch.json(&format!("{TRAIN} --epochs 1 --out {out} {flags}"))["total"], 10);
        sizes.push(scratch.read(&format!("{out}/model.safetensors")).len());
    }
    assert!(
        sizes[0] > sizes[2] && sizes[2] > sizes[4] && sizes[4] > sizes[1] && sizes[1] > sizes[3]
    );
}

#[test]
fn the_papers_size_trains() {
    let scratch = Scratch::with_data();
    scratch.json("train --data data --model pointmapnet --set input.frames=2 --epochs 6 --out run");
    let metrics = String::from_utf8(scratch.read("run/metrics.jsonl")).unwrap();
    let loss = |line: &str| line.parse::<serde_json::Value>().unwrap()["loss"].as_f64().unwrap();
    let losses: Vec<_> = metrics.lines().map(loss).collect();
    assert!(losses[5] < losses[0], "{losses:?}");
}

#[test]
fn what_was_trained_on_is_not_scored_unless_asked() {
    let scratch = Scratch::new();
    scratch.write_msr();
    let data = scratch.json("inspect data --split first-five");
    assert_eq!([&data["train"], &data["test"], &data["classes"]], [10, 10, 2]);
    assert_eq!(scratch.json("inspect data/a01_s01_e01_sdepth.bin")["frames"], 3);

    scratch.json(&format!("{TRAIN} --split odd --epochs 1 --out odd"));
    scratch.fails("eval odd --data data --split first-five", "subjects 7 and 9");
    assert_eq!(
        scratch.json("eval odd --data data --split first-five --allow-trained")["total"],
        10
    );
    scratch.json(&format!("{TRAIN} --split first-five --epochs 1 --out five"));
    assert_eq!(scratch.json("eval five --data data")["split"], "first-five");

    scratch.write("own/high arm wave/renamed.bin", scratch.read("data/a01_s01_e01_sdepth.bin"));
    scratch.fails("eval odd --data own --camera msr --split all", "renamed.bin");
}

/// A run of one step on ten clips, which leaves the weights as good as unchanged.
fn after_one_step(scratch: &Scratch, out: &str, flags: &str) -> HashMap<String, Tensor> {
    let still = "--model pointmap-lite --device cpu --epochs 1 --set training.learning_rate=1e-9";
    scratch.json(&format!("train --data data --out {out} {still} {flags}"));
    let checkpoint = scratch.path(out).join("checkpoint.safetensors");
    Tensor::read_safetensors(checkpoint).unwrap().into_iter().collect()
}

#[test]
fn accumulation_bf16_and_init_each_do_their_work() {
    const WEIGHT: &str = "encoder.pointnet.0.linear.weight";
    let scratch = Scratch::with_data();
    let ratio = |a: &Tensor, b: &Tensor| (a.norm() / b.norm()).double_value(&[]);
    let plain = after_one_step(&scratch, "plain", "--seed 0");

    // Each pass moves the running mean a tenth of the way: 0.19 after two, and 0.1 after one.
    let halves = after_one_step(&scratch, "halves", "--set training.accumulate=2");
    let mean = "encoder.pointnet.1.norm.running_mean";
    assert!((1.8..2.0).contains(&ratio(&halves[mean], &plain[mean])));

    let mixed = after_one_step(&scratch, "mixed", "--set training.precision=bf16");
    let gradient = &format!("adamw.mean.{WEIGHT}");
    let change = ratio(&(&mixed[gradient] - &plain[gradient]), &plain[gradient]);
    assert!((1e-3..0.5).contains(&change), "{change}");

    let tuned = after_one_step(&scratch, "tuned", "--init pointmap-lite-utd");
    let shipped = models::Model::load("pointmap-lite-utd", models::Device::Cpu).unwrap();
    let shipped =
        Tensor::from_slice(shipped.weights()[WEIGHT].as_slice().unwrap()).view_as(&plain[WEIGHT]);
    assert!(tuned[WEIGHT].allclose(&shipped, 0.0, 1e-6, false));
    assert!(!plain[WEIGHT].allclose(&shipped, 0.0, 1e-2, false));
}

#[test]
fn sfcnet_has_its_papers_recipe_on_ntu_alone() {
    let scratch = Scratch::with_data();
    for (clip, action) in [("P001R001A001", "bow"), ("P001R001A002", "kick")] {
        let frame = scratch.read(&format!("data/{action}/synthetic-0-s01-t1/0010.png"));
        scratch.write(&format!("ntu/S001C001{clip}/MDepth-00000001.png"), frame);
    }
    scratch.write("mine.toml", "base = \"sfcnet\"");
    let halves = |data: &str, model: &str| {
        let scene = "--camera data/camera.json --depth-unit 0.001";
        let quick = "--epochs 1 --split none --set input.points=512 --set input.draws=1";
        let out = format!("{data}-{model}-run");
        scratch.json(&format!("train --data {data} --model {model} --out {out} {scene} {quick}"));
        let config = String::from_utf8(scratch.read(&format!("{out}/config.toml"))).unwrap();
        ["halve_every = 10", "persistent", "jitter = 0.007"].map(|key| config.contains(key))
    };
    assert_eq!(halves("ntu", "sfcnet"), [true; 3]);
    assert_eq!(halves("ntu", "mine.toml"), [true; 3]);
    assert_eq!(halves("data", "sfcnet"), [false, false, true]);
}
