//! Recognising data sets and splitting them.

mod common;

use common::*;
use datasets::{Dataset, Entry, Split, Synthetic};
use std::path::Path;
use tempfile::{TempDir, tempdir};

/// Listing reads no clip, so empty files will do.
fn folder_of(names: impl IntoIterator<Item = impl AsRef<Path>>) -> TempDir {
    let folder = tempdir().unwrap();
    names.into_iter().for_each(|name| drop(write(folder.path().join(name), "")));
    folder
}

fn list(folder: &TempDir) -> datasets::Result<Dataset> {
    Dataset::open(folder.path(), &utd_camera())
}

fn subjects(split: &Split) -> [String; 2] {
    [&split.train, &split.test].map(|entries| Entry::subjects(entries).join(" "))
}

#[test]
fn msr_has_its_two_protocols() {
    let names =
        (1..=10).flat_map(|s| ["a01", "a20"].map(|a| format!("{a}_s{s:02}_e01_sdepth.mat")));
    let extras = ["a01_s01_e01_sdepth.bin", "._a01_s01_e02_sdepth.mat", "README.txt"];
    let dataset = list(&folder_of(names.chain(extras.map(String::from)))).unwrap();
    assert_eq!((dataset.name(), dataset.entries().len()), ("msr-action3d", 20));
    assert_eq!(Entry::labels(dataset.entries()), ["high arm wave", "pick up and throw"]);
    assert_eq!(subjects(&dataset.split(None).unwrap()), ["1 3 5 7 9", "2 4 6 8 10"]);
    assert_eq!(subjects(&dataset.split(Some("first-five")).unwrap()), ["1 2 3 4 5", "6 7 8 9 10"]);
    let unknown = dataset.split(Some("xsub")).unwrap_err().to_string();
    assert!(unknown.contains("`xsub`") && unknown.contains("odd, first-five"));
}

#[test]
fn utd_names_are_not_padded() {
    let names = (1..=8).flat_map(|s| [27, 3].map(|a| format!("a{a}_s{s}_t1_depth.mat")));
    let dataset = list(&folder_of(names)).unwrap();
    assert_eq!(Entry::labels(dataset.entries()), ["wave", "squat"]);
    assert_eq!(subjects(&dataset.split(Some("odd")).unwrap()), ["1 3 5 7", "2 4 6 8"]);
}

#[test]
fn a_misnamed_clip_among_a_benchmarks_is_not_skipped() {
    for stray in ["a1_s1_t1_depth (1).mat", "a28_s1_t1_depth.mat"] {
        let error = list(&folder_of(["a1_s1_t1_depth.mat", stray])).unwrap_err();
        assert!(error.to_string().contains(stray));
    }
}

#[test]
fn label_folders_hold_out_a_quarter_of_each_class() {
    let clips = (1..=8).flat_map(|n| [format!("bow/{n}.mat"), format!("wave/take {n}/1.png")]);
    let clutter =
        [".DS_Store", "README.md", "bow/Thumbs.db", "bow/cover.jpg", "__MACOSX/bow/._1.mat"];
    let folder = folder_of(clips.chain(clutter.map(String::from)));
    assert!(Dataset::is_at(folder.path()) && !Dataset::is_at(&folder.path().join("wave/take 1")));
    let split = list(&folder).unwrap().split(None).unwrap();
    assert_eq!((split.name.as_str(), split.train.len(), split.test.len()), ("clips", 12, 4));
    assert_eq!(Entry::labels(&split.test), ["bow", "wave"]);
}

#[test]
fn folds_leave_out_each_training_subject_once() {
    let names = (1..=8).map(|s| format!("a1_s{s}_t1_depth.mat"));
    let split = list(&folder_of(names)).unwrap().split(None).unwrap();
    assert_eq!(
        [1, 2].map(|fold| subjects(&split.fold(fold, 2).unwrap())),
        [["3 7", "1 5"], ["1 5", "3 7"]]
    );
    assert!(split.fold(3, 2).is_err() && split.fold(1, 5).is_err());
}

fn table(text: &str) -> datasets::Result<Dataset> {
    let folder = folder_of(["clips/a.mat", "clips/b.mat", "clips/c.mat"]);
    write(folder.path().join("clips.csv"), text);
    list(&folder)
}

#[test]
fn a_table_reads_as_spreadsheets_save_it() {
    let clean =
        "path,label,subject\nclips/a.mat,挥手,Zoë\nclips/b.mat,Bow,Al\nclips/c.mat,Bow,Zoë\n";
    for text in [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("My recordings;;\n\n{};;\n", clean.replace(',', " ; ")),
        clean.replace(',', "\t").replace("path", "PATH").replace('/', "\\"),
        clean.replace("c.mat,Bow,Zoë", "c.mat,Bow\0,Zoe\u{308}\u{a0}"),
        clean.replace("c.mat,Bow,Zoë", "c.mat,\"bow\",ZOË"),
    ] {
        let split = table(&text).unwrap().split(None).unwrap();
        assert_eq!(Entry::labels(&split.train), ["Bow"], "{text}");
        assert_eq!(Entry::labels(&split.test), ["挥手", "Bow"], "{text}");
        assert_eq!(subjects(&split), ["Al", "Zoë"], "{text}");
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for (row, expected) in [
        ("clips/z.mat,bow,test", "z.mat does not exist"),
        ("clips/b.mat,,test", "the label is empty"),
        ("clips/b.mat,bow,tset", "`tset` is not train, val or test"),
        ("clips/b.mat,bow,", "`split` must be filled in on every row"),
        ("clips/a.mat,bow,test", "already on line 2"),
    ] {
        let error =
            table(&format!("path,label,split\nclips/a.mat,wave,train\n{row}\n")).unwrap_err();
        let message = error.to_string();
        assert!(message.contains("clips.csv: line 3") && message.contains(expected), "{message}");
    }
}

#[test]
fn start_and_end_cut_a_long_recording() {
    let (folder, video) = (tempdir().unwrap(), video(5));
    write(folder.path().join("long.mat"), mat(&video));
    write(folder.path().join("long.bin"), bin(&video));
    for (number, frame) in video.outer_iter().enumerate() {
        write(folder.path().join(format!("long/{number}.png")), png(frame));
    }
    let rows =
        "path,label,start,end\nlong.mat,a,1,3\nlong.bin,a,1.0,3E+00\nlong,a,1,3\nlong,a,4,6\n";
    write(folder.path().join("clips.csv"), rows);
    let dataset = list(&folder).unwrap();
    let whole = open(&folder.path().join("long.mat")).read().unwrap();
    for entry in &dataset.entries()[..3] {
        assert_eq!(entry.source.read().unwrap().frames, whole.frames[1..3]);
    }
    let beyond = dataset.entries()[3].source.read().unwrap_err();
    assert!(beyond.to_string().contains("frames 4 to 6 of its 5"));
}

#[test]
fn a_synthetic_set_reads_back_as_it_was_rendered() {
    let (folder, synthetic) = (tempdir().unwrap(), Synthetic { subjects: 2, takes: 1, seed: 5 });
    synthetic.write(folder.path()).unwrap();
    let (written, rendered) =
        (Dataset::open(folder.path(), &Default::default()).unwrap(), synthetic.dataset().unwrap());
    assert_eq!((written.name(), written.entries().len()), ("synthetic", 20));
    for (a, b) in written.entries().iter().zip(rendered.entries()) {
        assert_eq!((&a.label, &a.subject, a.part), (&b.label, &b.subject, b.part));
        let clip = a.source.read().unwrap();
        assert_eq!(clip, b.source.read().unwrap());
        assert!(clip.frames.iter().all(|frame| frame.len() > 300), "{}", a.label);
    }
    assert!(synthetic.write(folder.path()).unwrap_err().to_string().contains("not empty"));
}
