//! Reading clips of each format, and finding their scene.

mod common;

use approx::assert_abs_diff_eq;
use common::*;
use datasets::{SceneOptions, Source};
use ndarray::Array3;
use std::path::Path;
use tempfile::tempdir;

fn refusal(path: &Path) -> String {
    let message = open(path).read().unwrap_err().to_string();
    assert!(message.contains(path.file_name().unwrap().to_str().unwrap()), "{message}");
    message
}

#[test]
fn every_format_gives_the_same_points() {
    let (folder, video) = (tempdir().unwrap(), video(3));
    let at = |name: &str| folder.path().join(name);
    let expected = open(&write(at("clip.bin"), bin(&video))).read().unwrap();
    assert_eq!((expected.frames.len(), expected.frames.concat().len()), (3, 3 * 1600));
    let first = [(100.0 - 160.0) * 2.04 / 285.7, (40.0 - 120.0) * 2.04 / 285.7, 2.04];
    assert_abs_diff_eq!(expected.frames[0][0][..], first[..], epsilon = 1e-6);

    let number = variable("fps", &Array3::zeros((1, 1, 1)), true);
    for (name, bytes) in [
        ("compressed.mat", mat(&video)),
        ("plain.MAT", mat_of(&[variable("d", &video, true)])),
        ("beside.mat", mat_of(&[number, compressed(&variable("recording", &video, false))])),
    ] {
        assert_eq!(open(&write(at(name), bytes)).read().unwrap(), expected, "{name}");
    }
    for (number, frame) in video.outer_iter().enumerate() {
        write(at(&format!("frames/{number}.png")), png(frame));
    }
    assert_eq!(open(&at("frames")).read().unwrap(), expected);
}

#[test]
fn frames_go_by_number_and_clutter_is_ignored() {
    let folder = tempdir().unwrap();
    for (name, depth) in [("10.png", 3000), ("2.png", 2000), ("1.png", 1000), ("011.PNG", 4000)] {
        write(folder.path().join(name), png(flat_frame(depth).view()));
    }
    for clutter in [".DS_Store", "._1.png", "Thumbs.db", "README.md", "thumbnail.jpg"] {
        write(folder.path().join(clutter), "not a frame");
    }
    let clip = open(folder.path()).read().unwrap();
    let depths: Vec<_> = clip.frames.iter().map(|frame| frame[0][2].round()).collect();
    assert_eq!(depths, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn empty_frames_are_counted_and_an_empty_clip_is_nobody() {
    let folder = tempdir().unwrap();
    for (name, depth) in [("1.png", 1000), ("2.png", 0), ("3.png", 3000)] {
        write(folder.path().join(name), png(flat_frame(depth).view()));
    }
    let summary = open(folder.path()).summary().unwrap();
    assert_eq!((summary.frames, summary.empty_frames, summary.points), (3, 1, 8));
    assert_abs_diff_eq!(summary.mean.unwrap()[2], 2.0, epsilon = 1e-6);

    let empty = open(&folder.path().join("2.png"));
    assert_eq!(empty.summary().unwrap().mean, None);
    assert!(empty.prepare(recipe().storage()).unwrap_err().to_string().contains("nobody"));
}

#[test]
fn a_file_cut_anywhere_is_refused_by_name() {
    let (folder, video) = (tempdir().unwrap(), video(2));
    let plain = mat_of(&[variable("depth", &video, false)]);
    for (name, bytes) in [("c.bin", bin(&video)), ("c.mat", mat(&video)), ("p.mat", plain)] {
        for kept in [0, 7, 131, 200, bytes.len() / 2, bytes.len() - 1] {
            let message = refusal(&write(folder.path().join(name), &bytes[..kept]));
            assert!(message.contains("cut short"), "{name} at {kept}: {message}");
        }
    }
    let frame = png(video.outer_iter().next().unwrap());
    for kept in [0, 20, frame.len() / 2] {
        assert!(refusal(&write(folder.path().join("1.png"), &frame[..kept])).contains("cut short"));
    }
}

#[test]
fn a_changed_byte_in_a_compressed_file_is_refused_or_harmless() {
    let (folder, video) = (tempdir().unwrap(), video(2));
    for (name, bytes) in
        [("c.mat", mat(&video)), ("1.png", png(video.outer_iter().next().unwrap()))]
    {
        let path = folder.path().join(name);
        let expected = open(&write(&path, &bytes)).read().unwrap();
        for at in (0..bytes.len()).step_by(bytes.len() / 150).chain(bytes.len() - 20..bytes.len()) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x5a;
            let found = open(&write(&path, damaged)).read();
            assert!(found.ok().is_none_or(|clip| clip == expected), "{name} at {at}");
        }
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let folder = tempdir().unwrap();
    let claim = |fields: [i32; 3]| {
        refusal(&write(folder.path().join("c.bin"), fields.map(i32::to_le_bytes).concat()))
    };
    assert!(claim([i32::MAX, 320, 240]).contains("cut short"));
    assert!(claim([1, 99_999, 99_999]).contains("99999x99999 is past the limit"));
}

#[test]
fn pictures_that_are_not_depth_are_refused_saying_what_they_are() {
    use png::{BitDepth::Eight, ColorType};
    let folder = tempdir().unwrap();
    let refused = |bytes| refusal(&write(folder.path().join("1.png"), bytes));
    assert!(refused(png_of([1, 1], ColorType::Rgb, Eight, &[0; 3])).contains("8-bit RGB"));
    assert!(refused(png_of([1, 1], ColorType::Grayscale, Eight, &[0])).contains("8-bit grey"));
    assert!(
        refused(png(ndarray::Array2::zeros((4, 6)).view()))
            .contains("6x4 but its camera is 320x240")
    );
}

#[test]
fn two_videos_in_one_file_are_ambiguous() {
    let folder = tempdir().unwrap();
    let variables = ["left", "right"].map(|name| variable(name, &video(2), false));
    assert!(
        refusal(&write(folder.path().join("c.mat"), mat_of(&variables))).contains("left, right")
    );
}

#[test]
fn the_scene_comes_from_flags_then_the_folder_then_the_name() {
    let folder = tempdir().unwrap();
    let video = flat_frame(1000).insert_axis(ndarray::Axis(0));
    let named = write(folder.path().join("wave/a01_s01_e01_sdepth.mat"), mat(&video));
    let plain = write(folder.path().join("wave/take.mat"), mat(&video));
    let depth = |clip: &Path, depth_unit| {
        let source = Source::open(clip, &SceneOptions { depth_unit, ..Default::default() });
        source?.summary().map(|summary| summary.mean.unwrap()[2].round())
    };
    assert_eq!(depth(&named, None).unwrap(), 5.0);
    assert!(depth(&plain, None).unwrap_err().to_string().contains("`camera`"));

    let camera = r#"{"width": 320, "height": 240, "intrinsic_matrix": [9,0,0,0,9,0,0,0,1]}"#;
    write(folder.path().join("camera.json"), format!("\u{feff}{camera}"));
    assert!(depth(&plain, None).unwrap_err().to_string().contains("`depth_unit`"));
    write(folder.path().join("dataset.toml"), "depth_unit = 0.002");
    assert_eq!((depth(&plain, None).unwrap(), depth(&named, None).unwrap()), (2.0, 2.0));
    assert_eq!(depth(&named, Some(0.003)).unwrap(), 3.0);

    write(folder.path().join("dataset.toml"), "depth_units = 0.002");
    assert!(depth(&plain, None).unwrap_err().to_string().contains("depth_units"));
}
