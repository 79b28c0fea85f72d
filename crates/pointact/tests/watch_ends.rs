//! However a stream ends, the event that was going on is told.
#![cfg(unix)]

mod common;

use common::{Scratch, signal, start_until};
use std::io::Write;
use std::process::Stdio;

const WATCH: &str = "watch pointmap-lite-utd - --camera utd --fps 30 --json";

/// A bar that is still moving after its last frame.
fn frames() -> Vec<u8> {
    let pixel = |at: usize| {
        let (frame, v, u) = (at / 76_800, at / 320 % 240, at % 320);
        if (40..200).contains(&v) && u.abs_diff(60 + 5 * frame) < 15 { 3000u16 } else { 0 }
    };
    (0..40 * 76_800).map(pixel).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_torn_frame_or_a_signal_loses_no_event() {
    let scratch = Scratch::new();
    let run = |bytes: &[u8], signalled: Option<&str>| {
        let mut command = scratch.command(WATCH);
        command.stdin(Stdio::piped());
        let mut child = start_until(command, "Watching");
        let mut input = child.stdin.take().unwrap();
        input.write_all(bytes).unwrap();
        // A signal comes while the pipe is still open.
        let _open = signalled.map(|name| {
            signal(name, child.id());
            input
        });
        let output = child.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (status, whole) = run(&frames(), None);
    assert!(status == Some(0) && whole.lines().count() == 1, "{whole}");

    // More than a pipe holds, so that the frames before it have all been read.
    let torn = [frames(), vec![0; 150_000]].concat();
    assert_eq!(run(&torn, None), (Some(1), whole.clone()));
    for name in ["INT", "TERM"] {
        assert_eq!(run(&torn, Some(name)), (Some(0), whole.clone()));
    }
}
