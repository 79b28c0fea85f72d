//! Runs that are killed, stopped or out of room, with real processes.
#![cfg(feature = "train")]

mod common;

use common::{Scratch, TRAIN, signal, start_until};
use std::fs;
use std::process::Stdio;
use std::time::Duration;

fn train(out: &str) -> String {
    format!(
        "{TRAIN} --device cpu --epochs 40 --set training.batch=4 --set training.dropout=0.2 --out {out} --resume"
    )
}

fn assert_ends_as_an_unbroken_run(scratch: &Scratch) {
    assert_eq!(scratch.json(&train("run")), scratch.json(&train("unbroken")));
    for file in ["model.safetensors", "metrics.jsonl", "checkpoint.safetensors"] {
        assert!(
            scratch.read(&format!("run/{file}")) == scratch.read(&format!("unbroken/{file}")),
            "{file}"
        );
    }
}

#[test]
fn kills_at_any_moment_change_nothing() {
    let scratch = Scratch::with_data();
    // The first fall in preparation and before any checkpoint.
    for round in 0..12 {
        let mut child = start_until(
            scratch.command(&train("run")),
            if round < 4 { "synthetic" } else { "epoch" },
        );
        std::thread::sleep(Duration::from_micros(3700 * round));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_ends_as_an_unbroken_run(&scratch);
}

#[test]
fn ctrl_c_saves_and_a_second_process_is_refused() {
    let scratch = Scratch::with_data();
    let mut child = start_until(scratch.command(&train("run")), "epoch   2");
    signal("STOP", child.id());
    scratch.fails(&train("run"), "in use by another process");
    signal("INT", child.id());
    signal("CONT", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(!scratch.path("run/model.safetensors").exists());
    assert_ends_as_an_unbroken_run(&scratch);
}

#[test]
fn a_checkpoint_that_does_not_fit_leaves_the_last_good_one() {
    let scratch = Scratch::with_data();
    let mut child = start_until(scratch.command(&train("run")), "epoch   2");
    child.kill().unwrap();
    child.wait().unwrap();
    let good = scratch.read("run/checkpoint.safetensors");

    // A limit on a file's size makes a write fail halfway, as a full disk does.
    let limited = ["sh", "-c", "trap '' XFSZ; ulimit -f 200; exec \"$@\"", "sh"];
    let output = scratch.command_under(&limited, &train("run")).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains("checkpoint.safetensors: cannot write"),
        "{message}"
    );
    assert!(good == scratch.read("run/checkpoint.safetensors"));
    assert_ends_as_an_unbroken_run(&scratch);
}

#[test]
fn processes_share_a_cache_and_a_prepared_set_trains_as_its_recordings_do() {
    let scratch = Scratch::with_data();
    let prepare = "prepare --data data --model pointmapnet-small --out set";
    let mut both =
        [(); 2].map(|()| scratch.command(prepare).stdout(Stdio::null()).spawn().unwrap());
    assert!(both.iter_mut().all(|child| child.wait().unwrap().success()));
    let entries: Vec<_> = fs::read_dir(scratch.path("set/prepared-clips"))
        .unwrap()
        .map(|e| e.unwrap().path())
        .collect();
    assert_eq!(entries.len(), 20);

    // As a killed process would leave it, and with one entry damaged.
    let made = || fs::metadata(&entries[2]).unwrap().modified().unwrap();
    let before = made();
    fs::remove_file(scratch.path("set/prepared.json")).unwrap();
    fs::remove_file(&entries[0]).unwrap();
    fs::write(&entries[1], "damaged").unwrap();
    scratch.json(prepare);
    assert_eq!(made(), before);

    scratch.json(&format!("{TRAIN} --device cpu --epochs 2 --out raw"));
    fs::remove_dir_all(scratch.path("data")).unwrap();
    fs::rename(scratch.path("set"), scratch.path("data")).unwrap();
    scratch.json(&format!("{TRAIN} --device cpu --epochs 2 --out moved"));
    assert!(scratch.read("raw/model.safetensors") == scratch.read("moved/model.safetensors"));
}
