//! Frames as they come.

mod common;

use common::{flat_frame, png, utd_camera, write};
use datasets::Feed;
use std::io::{self, Cursor, Write};
use std::thread::{self, sleep};
use std::time::Duration;

fn raw(depth: u16) -> Vec<u8> {
    flat_frame(depth).iter().flat_map(|pixel| pixel.to_le_bytes()).collect()
}

/// Each frame's number by its time, and its depth in millimetres.
fn drain(mut feed: Feed) -> Vec<[usize; 2]> {
    let mut seen = Vec::new();
    while let Some(frame) = feed.next_frame().unwrap() {
        seen.push(
            [frame.time * 30.0, 1e3 * f64::from(frame.cloud.points[0][2])]
                .map(|v| v.round() as usize),
        );
        assert_eq!(
            frame.dropped + frame.missing as usize + seen.len(),
            seen[seen.len() - 1][0] + 1
        );
    }
    seen
}

#[test]
fn a_replay_loses_no_frame_however_late_it_is_read() {
    let feed = Feed::stream(
        Cursor::new((1..=150).flat_map(raw).collect::<Vec<_>>()),
        None,
        &utd_camera(),
        Default::default(),
    );
    sleep(Duration::from_millis(500));
    assert_eq!(drain(feed.unwrap()), (0..150).map(|frame| [frame, frame + 1]).collect::<Vec<_>>());
}

#[test]
fn a_live_source_drops_its_oldest_frames_and_keeps_their_time() {
    let (reader, mut camera) = io::pipe().unwrap();
    let feed = Feed::stream(
        reader,
        Some([320, 240]),
        &datasets::SceneOptions { fps: Some(30.0), ..utd_camera() },
        Default::default(),
    )
    .unwrap();
    for depth in 1..=60 {
        sleep(Duration::from_millis(33));
        camera.write_all(&raw(depth)).unwrap();
    }
    drop(camera);
    let seen = drain(feed);
    assert!(seen.len() < 12 && seen.last() == Some(&[59, 60]), "{seen:?}");
}

#[test]
fn a_live_source_with_no_given_rate_has_the_clocks_time() {
    let (reader, mut camera) = io::pipe().unwrap();
    let mut feed = Feed::stream(reader, None, &utd_camera(), Default::default()).unwrap();
    thread::spawn(move || {
        for depth in 1..=12 {
            camera.write_all(&raw(depth)).unwrap();
            sleep(Duration::from_millis(100));
        }
    });
    let last = std::iter::from_fn(|| feed.next_frame().unwrap().map(|frame| frame.time)).last();
    // Counted at 30 a second, it would be 0.37.
    assert!(last.unwrap() > 0.8, "{last:?}");
}

#[test]
fn a_stream_of_another_size_is_refused() {
    let mut feed =
        Feed::stream(Cursor::new(vec![0; 1000]), None, &utd_camera(), Default::default()).unwrap();
    assert!(feed.next_frame().unwrap_err().to_string().contains("ends within a frame"));
    assert!(
        Feed::stream(io::empty(), Some([640, 480]), &utd_camera(), Default::default()).is_err()
    );
}

#[test]
fn a_folder_is_followed_as_it_fills_even_through_half_written_frames() {
    let folder = tempfile::tempdir().unwrap();
    let feed = Feed::open(folder.path(), &utd_camera(), Default::default(), Duration::from_secs(2))
        .unwrap();
    let seen = thread::spawn(|| drain(feed));
    for depth in 8..12 {
        let (path, bytes) =
            (folder.path().join(format!("{depth}.png")), png(flat_frame(depth).view()));
        for length in [0, bytes.len() / 2, bytes.len()] {
            write(&path, &bytes[..length]);
            sleep(Duration::from_millis(30));
        }
    }
    assert_eq!(seen.join().unwrap(), [[0, 8], [1, 9], [2, 10], [3, 11]]);
}

#[test]
fn frames_after_a_gap_in_their_numbers_are_found_too() {
    let folder = tempfile::tempdir().unwrap();
    let feed = Feed::open(folder.path(), &utd_camera(), Default::default(), Duration::from_secs(2))
        .unwrap();
    let seen = thread::spawn(|| drain(feed));
    for depth in [98, 99, 100, 102, 103, 110] {
        write(folder.path().join(format!("cam2-{depth:03}.png")), png(flat_frame(depth).view()));
        sleep(Duration::from_millis(30));
    }
    let depths: Vec<_> = seen.join().unwrap().into_iter().map(|frame| frame[1]).collect();
    assert_eq!(depths, [98, 99, 100, 102, 103, 110]);
}
