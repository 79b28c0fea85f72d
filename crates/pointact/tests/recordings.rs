//! A user's own recordings: pictures, exports, fine-tuning and live use.
#![cfg(feature = "train")]

mod common;

use common::{Scratch, TRAIN};
use std::fs;
use std::process::Stdio;

const CLIP: &str = "data/bow/synthetic-0-s01-t1";

#[test]
fn labels_stay_text_in_the_report_and_the_exports() {
    let scratch = Scratch::with_data();
    scratch.edit("data/clips.csv", |table| {
        table.replace(",bow,", ",<b>bow</b>,").replace(",kick,", ",=1+2,")
    });
    scratch.json(&format!("{TRAIN} --out run --epochs 2"));
    let report = String::from_utf8(scratch.read("run/report.html")).unwrap();
    assert!(
        report.contains("&lt;b&gt;bow&lt;/b&gt;")
            && !report.contains("<b>")
            && !report.contains("http")
    );
    assert_eq!(report.matches("<circle").count(), 3 * 10);

    scratch.json("eval run --data data --predictions p.csv --features f.npy");
    let table = String::from_utf8(scratch.read("p.csv")).unwrap();
    assert!(table.lines().count() == 11 && table.contains(",'=1+2,") && !table.contains(",=1+2"));
    let features = scratch.read("f.npy");
    assert!(
        String::from_utf8_lossy(&features).contains("(10, 256")
            && features.len() == 128 + 10 * 256 * 4
    );
}

#[test]
fn inspect_draws_the_input_and_the_depth_maps() {
    let scratch = Scratch::with_data();
    scratch.json(&format!("inspect {CLIP} --preview a.gif --dmi dmi.png --dmm dmm.png"));
    scratch.json(&format!("inspect {CLIP} --preview b.png --model sfcnet-small"));
    assert!(
        scratch.read("a.gif").starts_with(b"GIF89a")
            && scratch.read("b.png").starts_with(b"\x89PNG")
    );
    assert_ne!(scratch.read("dmi.png"), scratch.read("dmm.png"));
    scratch.fails(&format!("inspect {CLIP} --dmi {CLIP}/0001.png"), "would overwrite");

    let tiny = scratch.command(&format!("inspect {CLIP} --depth-unit 0.0002")).output().unwrap();
    assert!(String::from_utf8(tiny.stderr).unwrap().contains("check --depth-unit"));
}

#[test]
fn every_model_trains_and_sfcnet_shows_its_streams() {
    let scratch = Scratch::with_data();
    for (run, flags) in [
        "--model 3dv-small",
        "--model sfcnet-small --set network.fusion=fine --set input.form.descriptor=false",
        "--model sfcnet-small",
    ]
    .iter()
    .enumerate()
    {
        assert_eq!(
            scratch.json(&format!("train --data data --epochs 1 --out {run} {flags}"))["total"],
            10
        );
    }
    let streams = &scratch.json(&format!("predict 2 {CLIP}"))["streams"];
    assert!(
        (streams["fine"].as_f64().unwrap() + streams["coarse"].as_f64().unwrap() - 1.0).abs()
            < 1e-5
    );
}

#[test]
fn folds_read_no_test_clip() {
    let scratch = Scratch::new();
    scratch.json("synth --out data --subjects 3 --takes 1");
    scratch.write("data/bow/synthetic-0-s03-t1/0001.png", "damaged");
    assert_eq!(scratch.json(&format!("{TRAIN} --epochs 1 --folds 2 --out run"))["total"], 20);
}

#[test]
fn watch_names_each_action_of_a_stream_and_invents_none() {
    let scratch = Scratch::new();
    scratch.json("synth --out data --subjects 6 --takes 2");
    scratch.edit("data/clips.csv", |table| table.replace(",punch,", ",Background,"));
    scratch.json("train --data data --out run --epochs 25 --threads 1");
    let between_actions = "data/punch/synthetic-0-s06-t1";
    assert_eq!(scratch.json(&format!("predict run {between_actions}"))["label"], "Background");
    assert!(scratch.lines(&format!("watch run {between_actions} --wait 0")).is_empty());
    let frames = |action: &str| {
        let clip = datasets::Source::open(
            scratch.path(&format!("data/{action}/synthetic-0-s06-t1")),
            &Default::default(),
        );
        let mut frames = Vec::new();
        let keep = |frame: datasets::Frame| {
            let datasets::Frame::U16(depth) = frame else { panic!("not 16-bit depth") };
            frames.push(depth.iter().flat_map(|pixel| pixel.to_le_bytes()).collect::<Vec<_>>());
            Ok(())
        };
        clip.unwrap().for_each_stored_frame(keep).unwrap();
        frames
    };
    let (kick, bow, empty) = (frames("kick"), frames("bow"), vec![vec![0; 160 * 120 * 2]; 45]);
    let still = vec![bow[bow.len() - 1].clone(); 90];
    scratch.write("stream", [&empty[..], &kick, &empty, &bow, &still].concat().concat());

    let mut watch =
        scratch.command("watch run - --camera data/camera.json --depth-unit 0.001 --size 160x120");
    let output = watch
        .stdin(fs::File::open(scratch.path("stream")).unwrap())
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let events: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
    assert!(
        events.iter().map(|event| event[2]).eq(["nobody", "kick", "nobody", "bow", "unsure"]),
        "{text}"
    );
    assert!((1.5..2.0).contains(&events[1][0].parse::<f64>().unwrap()), "{text}");

    // With no pause at all, the window slides.
    scratch.write(
        "stream",
        [vec![bow.concat(); 6].concat(), vec![kick.concat(); 6].concat()].concat(),
    );
    let output = watch.stdin(fs::File::open(scratch.path("stream")).unwrap()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let mut labels: Vec<_> = text.lines().flat_map(|line| line.split('\t').nth(2)).collect();
    labels.retain(|label| *label != "unsure");
    assert_eq!([labels.first(), labels.last()], [Some(&"bow"), Some(&"kick")], "{text}");

    assert_eq!(scratch.json("watch run data/kick/synthetic-0-s06-t1 --wait 0.2")["label"], "kick");
}

#[test]
fn a_background_is_no_label_and_a_stale_one_is_refused() {
    let scratch = Scratch::new();
    let write = |name: &str, wall: i32, person: bool| {
        let pixel = |at: i32| if person && (100..140).contains(&(at % 320)) { 2000 } else { wall };
        let values = [1, 320, 240].into_iter().chain((0..76_800).map(pixel));
        scratch.write(name, values.flat_map(i32::to_le_bytes).collect::<Vec<_>>());
    };
    write("data/empty/room.bin", 4000, false);
    write("data/wave/1.bin", 4000, true);
    write("data/wave/2.bin", 5000, true);
    scratch.write("data/dataset.toml", "camera = \"utd\"\nbackground = \"empty/room.bin\"\n");
    let clip = scratch.json("inspect data/wave/1.bin");
    assert_eq!([&clip["points"], &clip["foreground"]], [76_800, 40 * 240]);
    assert_eq!(scratch.json("inspect data")["classes"], 1);
    scratch.fails("predict pointmap-lite-utd data/wave/2.bin", "does not match its background");
}
