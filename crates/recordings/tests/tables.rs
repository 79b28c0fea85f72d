//! Tables with a row a point, and the columns of any cloud.

mod common;

use common::*;
use recordings::{Feed, Frames, Recording, Scene, Sensor};
use tempfile::tempdir;

const TABLE: &str = "frame,DetObj#,x,y,z,v,snr\n7,0,1,2,3,0.5,9\n7,1,4,5,6,0.5,9\n8,0,1.5,2,3,-1,9\n11,0,7,8,9,2,9\n";

fn expected() -> Vec<Vec<[i32; 3]>> {
    let frames = [vec![[2, 4, 6], [8, 10, 12]], vec![[3, 4, 6]], vec![[14, 16, 18]]];
    frames.map(|frame| frame.iter().map(|point| point.map(|halves| 5000 * halves)).collect()).into()
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let folder = tempdir().unwrap();
    let (header, _) = TABLE.split_once('\n').unwrap();
    for text in [
        TABLE.into(),
        format!("\u{feff}Radar log, 2 March\n\n{}", TABLE.replace('\n', "\r\n")),
        TABLE.replace('\n', "\r"),
        TABLE.replace(',', ";").replace('.', ","),
        TABLE.replace(',', "\t"),
        format!("# {}", TABLE.replace(',', "  ")),
        TABLE.replace(',', "\",\"").replace('\n', "\"\n\"").replacen("frame", "\"frame", 1),
        TABLE.replace(header, "Frame #, # Obj, X (m), Y (m), Z (m), Doppler [m/s], Intensity"),
        TABLE.replace("\n8,", &format!("\n,,,,,,\n{header}\n8,")) + "12,0,1",
    ] {
        let source = open(&write(folder.path().join("take.csv"), &text), "fps = 10");
        assert_eq!(rounded(&source), expected(), "{text}");
        let summary = source.summary().unwrap();
        assert_eq!((summary.missing_frames, summary.seconds), (2, 0.5), "{text}");
        assert_eq!(channel(&source, "velocity", 5).unwrap(), [0.5, -1.0, -1.0, 2.0, 2.0], "{text}");
    }
}

#[test]
fn frames_are_told_apart_by_time_by_the_points_numbers_or_by_empty_lines() {
    let folder = tempdir().unwrap();
    for (text, milliseconds) in [
        ("time,x,y,z\n1.0,1,2,3\n1.0,4,5,6\n1.2,1.5,2,3\n1.4,7,8,9", 600.0),
        (
            "timestamp,x,y,z\n1700000000000,1,2,3\n1700000000000,4,5,6\n1700000000050,1.5,2,3\n1700000000100,7,8,9",
            150.0,
        ),
        (
            "t,x,y,z\n2024-01-31 11:59:59.9,1,2,3\n2024-01-31 11:59:59.9,4,5,6\n2024-01-31 12:00:00,1.5,2,3\n2024-01-31 12:00:00.1,7,8,9",
            300.0,
        ),
        (
            "point_id,x_mm,y_mm,z_mm\n0,1e3,2e3,3e3\n1,4e3,5e3,6e3\n0,1500,2e3,3e3\n0,7e3,8e3,9e3",
            100.0,
        ),
        ("1 2 3\n4 5 6\n\n1.5 2 3\n\n\n7 8 9\n\n", 100.0),
    ] {
        let source = open(&write(folder.path().join("take.txt"), text), "");
        assert_eq!(rounded(&source), expected(), "{text}");
        assert_eq!((source.summary().unwrap().seconds * 1e3).round(), milliseconds, "{text}");
    }
}

#[test]
fn a_table_that_is_unclear_is_refused_with_the_cause() {
    let folder = tempdir().unwrap();
    let shuffled: String = (0..40).map(|row| format!("{},1,2,{row}\n", row * 7 % 10)).collect();
    for (text, cause) in [
        (
            TABLE.replace("x,y,z", "range,azimuth,elevation"),
            "no column `x`, only frame, DetObj#, range",
        ),
        (TABLE.replace("4,5", "4,five"), "line 3: `five` is not a number"),
        (format!("frame,x,y,z\n{shuffled}"), "not in the order"),
        ("frame,x,y,z\n".into(), "no rows"),
        ("Notes on the take.\n".into(), "no table of points"),
        ((0..9).map(|row| format!("60447,{row},0.1,0.2,0.3\n")).collect(), "column 0 is a counter"),
    ] {
        let message = refusal(&write(folder.path().join("take.csv"), text), "");
        assert!(message.contains(cause), "{message}");
    }
    let source = open(&write(folder.path().join("take.csv"), TABLE), "");
    assert!(channel(&source, "range", 1).unwrap_err().to_string().contains("no column `range`"));
}

#[test]
fn columns_are_chosen_in_any_table_or_array() {
    let folder = tempdir().unwrap();
    let numbers: Vec<f32> = TABLE.split([',', '\n']).flat_map(str::parse).collect();
    let array = write(folder.path().join("rows.npy"), npy("(4, 7)", &numbers));
    let renamed = write(folder.path().join("named.csv"), TABLE.replace("x,y,z,v", "a,b,c,d"));
    let bare = write(folder.path().join("bare.csv"), TABLE.split_once('\n').unwrap().1);
    let by_number = "columns = { frame = 0, x = 2, y = 3, z = 4, velocity = 5 }";
    let by_name = "columns = { x = 'a', y = 'B', z = 'c', velocity = 'd' }";
    for source in [
        open(&array, by_number),
        open(&bare, by_number),
        open(&renamed, by_number),
        open(&renamed, by_name),
    ] {
        assert_eq!(rounded(&source), expected());
        assert_eq!(channel(&source, "velocity", 3).unwrap(), [0.5, -1.0, 2.0]);
        let sensor = Sensor::of(&[&source]).unwrap().unwrap();
        assert!(sensor.is_sparse() && sensor.sensing.channels.velocity() == Some(0));
    }
    let wide = write(folder.path().join("wide.npy"), npy("(2, 3, 20)", &[0.5; 120]));
    assert!(refusal(&wide, "").contains("choose x, y and z with `columns`"));
    let frames = write(
        folder.path().join("frames.npy"),
        npy("(2, 1, 6)", &[1., 2., 3., 4., 5., 6., 1., 2., 3., 7., 8., 9.]),
    );
    assert_eq!(channel(&open(&frames, "channels = ['a', 'b']"), "b", 2).unwrap(), [5.0, 8.0]);
    assert!(channel(&open(&frames, ""), "b", 2).unwrap_err().to_string().contains("`channels`"));
}

#[test]
fn a_pcds_padding_is_skipped_and_its_fields_are_channels() {
    let folder = tempdir().unwrap();
    let header =
        "FIELDS _ x y z intensity\nSIZE 1 4 4 4 4\nTYPE U F F F F\nCOUNT 2 1 1 1 1\nPOINTS 1\nDATA";
    let binary =
        [format!("{header} binary\n\0\0").as_bytes(), bytemuck::cast_slice(&[1f32, 2., 3., 7.])]
            .concat();
    for bytes in [format!("{header} ascii\n0 0 1 2 3 7\n").into_bytes(), binary] {
        let source = open(&write(folder.path().join("padded.pcd"), bytes), "");
        assert_eq!(rounded(&source), [[expected()[0][0]]]);
        assert_eq!(channel(&source, "intensity", 1).unwrap(), [7.0]);
    }
}

#[test]
fn a_table_serves_as_a_long_recording_a_frame_or_a_stream() {
    let folder = tempdir().unwrap();
    let path = write(folder.path().join("long.csv"), TABLE);
    let recording = std::sync::Arc::new(Recording::at(&path, &Scene::default()).unwrap());
    for (start, end) in [(0, Some(1)), (1, Some(2)), (1, None)] {
        let stretch = open(&path, "").stretch(recording.clone(), Frames { start, end });
        assert_eq!(rounded(&stretch), expected()[start..end.unwrap_or(3)]);
    }
    assert!(open(&path, "").stretch(recording, Frames { start: 1, end: Some(4) }).read().is_err());

    for (number, rows) in ["1,2,3\n4,5,6", "1.5,2,3", "", "7,8,9"].iter().enumerate() {
        write(folder.path().join(format!("frames/{number}.csv")), format!("x,y,z\n{rows}"));
    }
    let mut frames = rounded(&open(&folder.path().join("frames"), ""));
    assert!(frames.remove(2).is_empty() && frames == expected());

    let mut feed =
        Feed::stream(TABLE.as_bytes(), None, &Default::default(), Default::default()).unwrap();
    let next = || {
        feed.next_frame().unwrap().map(|seen| ((seen.time * 30.0).round(), seen.cloud.points.len()))
    };
    assert_eq!(std::iter::from_fn(next).collect::<Vec<_>>(), [(0.0, 2), (1.0, 1), (4.0, 1)]);
}

#[test]
fn notes_and_sources_beside_a_labels_clips_are_no_clips() {
    let folder = tempdir().unwrap();
    let clips = || {
        let clips = recordings::layout::clips_in(folder.path(), &Scene::default()).unwrap();
        clips.iter().map(|clip| recordings::files::name(clip).into_owned()).collect::<Vec<_>>()
    };
    for (name, text) in [("1.csv", TABLE), ("2.csv", "damaged"), ("README.txt", "Notes")] {
        write(folder.path().join(name), text);
    }
    assert_eq!(clips(), ["1.csv", "2.csv"]);
    for name in ["3.npy", "3.bag", "4.bag", "skeleton.txt"] {
        write(folder.path().join(name), "1 2 3");
    }
    assert_eq!(clips(), ["1.csv", "3.npy", "4.bag"]);
}
