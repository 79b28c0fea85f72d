//! The commands that need no libtorch.

mod common;

use common::Scratch;

const CLIP: &str = "data/wave/synthetic-0-s02-t1";

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn pointact_does_not_load_libtorch() {
    let listed =
        std::process::Command::new("ldd").arg(env!("CARGO_BIN_EXE_pointact")).output().unwrap();
    let libraries = String::from_utf8(listed.stdout).unwrap();
    assert!(libraries.contains("libc.so") && !libraries.contains("torch"), "{libraries}");
}

#[test]
#[cfg(not(feature = "train"))]
fn what_needs_libtorch_says_so() {
    let scratch = Scratch::new();
    for line in ["train --data data", "predict pointmap-lite-utd clip --device cuda", "bench"] {
        scratch.fails(line, "needs libtorch, and this pointact was built without it");
    }
}

#[test]
#[cfg(feature = "train")]
fn a_pointact_that_was_moved_alone_recognises_and_says_what_training_lacks() {
    let scratch = Scratch::with_data();
    let moved = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = moved.path().join("pointact");
    std::fs::hard_link(env!("CARGO_BIN_EXE_pointact"), &alone).unwrap();
    let run = |words: [&str; 3]| {
        std::process::Command::new(&alone)
            .args(words)
            .current_dir(scratch.path(""))
            .output()
            .unwrap()
    };
    assert!(run(["predict", "pointmap-lite-utd", CLIP]).status.success());
    let refusal = String::from_utf8(run(["train", "--data", "data"]).stderr).unwrap();
    assert!(refusal.contains("keep pointact and pointact-torch in one folder"), "{refusal}");
}

#[test]
fn threads_change_no_result() {
    let scratch = Scratch::with_data();
    let predict = |threads| {
        scratch.json(&format!("predict pointmap-lite-utd {CLIP} --range 1,9 --threads {threads}"))
    };
    assert_eq!([predict(2), predict(3)], [predict(1), predict(1)]);
}

#[test]
fn the_first_bad_frame_is_named_whichever_thread_reads_it() {
    let scratch = Scratch::with_data();
    for frame in [9, 20] {
        scratch.write(&format!("{CLIP}/{frame:04}.png"), "");
    }
    scratch.fails(&format!("predict pointmap-lite-utd {CLIP} --threads 3"), "0009.png");
}

#[test]
fn export_writes_the_scores_of_predict_and_replaces_only_its_own_files() {
    let scratch = Scratch::with_data();
    let export = |out: &str| format!("export pointmap-lite-utd --out {out} --example {CLIP}");
    for _again in 0..2 {
        assert_eq!(scratch.json(&export("lite.onnx"))["input"], serde_json::json!([4, 24, 96, 4]));
    }
    let score = scratch.json(&format!("predict pointmap-lite-utd {CLIP} --f32"))["score"].as_f64();
    let score = (score.unwrap() as f32).to_le_bytes();
    assert!(scratch.read("lite.npz")[..400].windows(4).any(|bytes| bytes == score));

    for name in ["notes.onnx", "clip.npz"] {
        scratch.write(name, "mine");
        scratch.fails(&export(&name.replace("npz", "onnx")), "would overwrite");
        assert_eq!(scratch.read(name), b"mine");
    }
    assert!(!scratch.path("clip.onnx").exists());
    scratch.fails(&export("both.npz"), "would overwrite");
}
