//! Data sets that would give a misleading result if nothing were said or done.
#![cfg(feature = "train")]

mod common;

use common::{Scratch, leaning};
use serde_json::json;

const TRAIN: &str = "train --data data --set input.frames=6 --set input.points=24";

/// Clips that lean left, and clips that lean right.
fn two_classes(names: [&str; 2], counts: [usize; 2]) -> Scratch {
    let scratch = Scratch::new();
    for ((name, count), lean) in names.into_iter().zip(counts).zip([-0.6, 0.6]) {
        for take in 0..count {
            scratch.write_clouds(&format!("data/{name}/{take}.npy"), &leaning(take, 8, 1.7, lean));
        }
    }
    scratch
}

#[test]
fn wild_points_are_named_and_do_not_spoil_the_model() {
    let scratch = two_classes(["left", "right"], [16, 16]);
    let mut frames = leaning(0, 8, 1.7, -0.6);
    for frame in [2, 3, 6] {
        frames[frame][5] = [3000.0, -800.0, 4100.0];
    }
    scratch.write_clouds("data/left/0.npy", &frames);
    assert_eq!(scratch.json("inspect data")["wild"], json!(["data/left/0.npy"]));
    assert_eq!(scratch.json("inspect data/left/0.npy")["wild"], true);
    assert_eq!(scratch.json("inspect data/left/1.npy")["wild"], false);
    assert_eq!(scratch.json(&format!("{TRAIN} --epochs 30 --out run"))["accuracy"], 1.0);
    assert_eq!(scratch.json("predict run data/left/0.npy")["label"], "left");
}

#[test]
fn stretches_are_told_apart_and_may_not_overlap_across_the_split() {
    let scratch = Scratch::new();
    scratch.write_clouds("data/long.npy", &leaning(0, 80, 1.7, 1.0));
    let table = |rows: [&str; 2]| {
        let trained = "path,label,split,start,end\nlong.npy,a,train,0,30\nlong.npy,b,train,10,20";
        scratch.write("data/clips.csv", format!("{trained}\n{}\n{}\n", rows[0], rows[1]));
    };
    let (train, clear) = (format!("{TRAIN} --epochs 1 --out run"), "long.npy,b,test,60,");
    for row in ["long.npy,a,test,29,40", "./long.npy,a,val,25,28", "../data/long.npy,a,test,,"] {
        table([row, clear]);
        scratch.fails(&train, "with data/long.npy (frames 0 to 30, line 2 of clips.csv)");
    }
    table(["long.npy,a,test,30,90", clear]);
    scratch.fails(&train, "(frames 30 to 90, line 4 of clips.csv): cannot take");

    table(["long.npy,a,test,30,65", clear]);
    scratch.json(&train);
    scratch.json("prepare --data data --out set");
    for data in ["data", "set"] {
        scratch.json(&format!("eval run --data {data} --predictions p.csv"));
        let exported = String::from_utf8(scratch.read("p.csv")).unwrap();
        let ends = exported.lines().zip([",start,end", ",30,65", ",60,"]);
        assert_eq!(ends.filter(|(row, end)| row.ends_with(end)).count(), 3, "{exported}");
    }
}

#[test]
fn another_unit_is_refused_but_a_child_or_somebody_who_lies_is_not() {
    let scratch = two_classes(["left", "right"], [8, 8]);
    scratch.write_clouds("data/left/child.npy", &leaning(20, 8, 0.85, -0.3));
    scratch.write_clouds("data/left/lying.npy", &leaning(21, 8, 0.3, -1.7));
    scratch.json(&format!("{TRAIN} --epochs 1 --out sound"));
    for factor in [0.5, 0.25, 2.0] {
        let scale = |frame: Vec<[f32; 3]>| frame.iter().map(|p| p.map(|v| factor * v)).collect();
        let frames: Vec<_> = leaning(22, 8, 1.7, 0.6).into_iter().map(scale).collect();
        scratch.write_clouds("data/right/odd.npy", &frames);
        scratch.fails(&format!("{TRAIN} --out run"), &format!("odd.npy: {factor:.2} times"));
        assert_eq!(scratch.json("inspect data")["other_unit"], json!(["data/right/odd.npy"]));
    }
    scratch.json(&format!("{TRAIN} --epochs 1 --out run --allow-mixed-sizes"));
}

#[test]
fn uneven_classes_are_weighed_and_shown_one_by_one() {
    let scratch = two_classes(["walk", "fall"], [60, 4]);
    let [printed, _] = scratch.text(&format!("{TRAIN} --epochs 25 --out run"));
    assert!(printed.contains("guessing the commonest would score 93.8%"), "{printed}");
    assert!(printed.contains("1  100.0%     100.0%  fall"), "{printed}");
    let fall = json!({"class": "fall", "clips": 1, "recall": 1.0, "precision": 1.0});
    assert_eq!(scratch.json("eval run --data data")["by_class"][0], fall);

    scratch.json(&format!("{TRAIN} --epochs 25 --out plain --set training.balance=false"));
    assert!(scratch.read("run/metrics.jsonl") != scratch.read("plain/metrics.jsonl"));
}

#[test]
#[cfg(unix)]
fn names_cannot_steer_a_terminal_or_a_page() {
    let name = "le\u{1b}[2J\u{9b}\n\tft\u{202e}";
    let scratch = two_classes([name, "right"], [4, 9]);
    let clip = format!("data/{name}/0.npy");
    let mut shown = Vec::new();
    for line in [
        "inspect data",
        &format!("{TRAIN} --epochs 40 --out run"),
        "eval run --data data --predictions p.csv --json",
        &format!("predict run {clip}"),
        &format!("watch run {clip} --fps 8 --confidence 0"),
    ] {
        shown.extend(scratch.text(line));
    }
    shown.extend(["p.csv", "run/report.html"].map(|f| String::from_utf8(scratch.read(f)).unwrap()));
    assert_eq!(scratch.json(&format!("predict run {clip}"))["label"], name);
    scratch.write(&clip, "damaged");
    scratch.fails(&format!("{TRAIN} --out other"), r"le\u{1b}[2J\u{9b}\n\tft\u{202e}/0.npy");

    assert!(shown.iter().filter(|text| text.contains(r"\n\tft\u")).count() >= 7, "{shown:?}");
    for text in shown {
        assert!(
            !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !text.contains("\tft"),
            "{text}"
        );
    }
}

#[test]
fn every_bad_clip_is_listed_at_once() {
    let scratch = two_classes(["left", "right"], [40, 40]);
    let bad = ["data/left/0.npy", "data/left/7.npy", "data/right/38.npy"];
    bad.iter().for_each(|clip| scratch.write(clip, &scratch.read(clip)[..500]));
    for expected in bad.iter().chain(&["3 clips cannot be read"]) {
        scratch.fails(&format!("{TRAIN} --out run"), expected);
    }
    assert_eq!(scratch.json("inspect data")["unreadable"], json!(bad));

    scratch.write("data/clips.csv", "path,label\nleft/gone.npy,a\nleft/1.npy,a\nleft/2.npy,\n");
    for line in ["line 2: ", "line 4: "] {
        scratch.fails("inspect data", line);
    }
}

#[test]
fn a_folder_with_no_readable_clip_is_no_data_set() {
    let scratch = Scratch::new();
    scratch.write("data/photos/2024/a.jpg", "");
    scratch.write("data/letters/2025/a.txt", "");
    scratch.fails("inspect data", "no clip can be read");
}

#[test]
fn three_people_are_told_how_to_leave_each_out() {
    let scratch = Scratch::new();
    scratch.json("synth --out data --subjects 3 --takes 1");
    let folds = format!("{TRAIN} --epochs 1 --folds 3 --out run");
    scratch.fails(&folds, "--split none --folds");
    assert_eq!(scratch.json(&format!("{folds} --split none"))["total"], 30);
}
