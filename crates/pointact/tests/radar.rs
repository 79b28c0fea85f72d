//! From a radar's tables to labels, on synthetic clips.
#![cfg(feature = "train")]

mod common;

use common::Scratch;
use std::fmt::Write;
use std::fs::File;

/// Twelve frames a take among still clutter. Only the sign of the velocity tells the classes apart.
fn table(takes: usize, seed: usize, velocity: impl Fn(usize) -> f32) -> String {
    let mut text = "frame,x,y,z,v,snr\n".to_owned();
    for (frame, point) in (0..12 * takes).flat_map(|frame| (0..44).map(move |point| (frame, point)))
    {
        let noise = |of: usize, rate: f32| (rate * of as f32).sin();
        let own = seed * 9973 + frame * 47 + point;
        let [x, y, z, v] = match point {
            ..4 => [
                0.1 * (frame % 12) as f32 + 0.2 * noise(own, 1.7),
                2.0 + 0.2 * noise(own, 2.9),
                noise(own, 4.3),
                velocity(frame / 12),
            ],
            _ => [2.0 * noise(point, 1.7), 3.0 + noise(point, 2.9), noise(point, 4.3), 0.0],
        };
        writeln!(text, "{frame},{x},{y},{z},{v},20").unwrap();
    }
    text
}

#[test]
fn a_radar_is_learnt_from_its_velocities_and_needs_its_up_from_then_on() {
    let scratch = Scratch::new();
    scratch.write("data/dataset.toml", "up = 'z'\nforward = 'y'\nfps = 10");
    let mut rows = "path,label,subject,start,end\n".to_owned();
    for subject in 0..3 {
        scratch
            .write(&format!("data/{subject}.csv"), table(8, subject, |take| [1.0, -1.0][take % 2]));
        for take in 0..8 {
            let (label, start) = (["away", "towards"][take % 2], 1.2 * take as f32);
            writeln!(rows, "{subject}.csv,{label},{subject},{start:.1}s,0:{:04.1}", start + 1.2)
                .unwrap();
        }
    }
    scratch.write("data/clips.csv", rows);
    let score = scratch.json("train --data data --out run --epochs 40 --threads 1");
    assert_eq!((&score["correct"], &score["total"]), (&8.into(), &8.into()));
    let config = String::from_utf8(scratch.read("run/config.toml")).unwrap();
    assert!(
        config.contains("channels = [\"velocity\", \"intensity\"]")
            && config.contains("declutter = true")
    );

    scratch.write("new.csv", table(1, 7, |_| -1.0));
    scratch.fails("predict run new.csv --fps 10", "give --up");
    scratch.fails("watch run new.csv --fps 10", "give --up");
    let scene = "--up z --forward y --fps 10";
    assert_eq!(scratch.json(&format!("predict run new.csv {scene}"))["label"], "towards");
    let mut watch = scratch.command(&format!("watch run - {scene}"));
    let printed =
        watch.stdin(File::open(scratch.path("new.csv")).unwrap()).output().unwrap().stdout;
    assert!(String::from_utf8(printed).unwrap().contains("towards"));

    let clip = scratch.json(&format!("inspect new.csv {scene} --preview seen.gif"));
    assert_eq!(
        (clip["seconds"].as_f64().map(|s| (s * 10.0).round()), &clip["missing_frames"]),
        (Some(12.0), &0.into())
    );
    scratch.json("prepare --data data --out set");
    assert_eq!(scratch.json("eval run --data set")["correct"], 8);
}
