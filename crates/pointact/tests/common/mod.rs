//! Runs the real binary in a scratch folder.
#![allow(dead_code, reason = "each test file uses its own share")]

use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use tempfile::TempDir;

pub const TRAIN: &str = "train --data data --model pointmapnet-small --set input.frames=6";

/// Returns once a line of progress starts with `start`, or the process has ended.
pub fn start_until(mut command: Command, start: &str) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap())
        .lines()
        .find(|line| line.as_ref().unwrap().starts_with(start));
    child
}

pub fn signal(name: &str, process: u32) {
    let kill = Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status();
    assert!(kill.unwrap().success());
}

/// A column of points 3 m away that leans ever further, by `lean` metres at its top in the end.
/// Each `take` has other points.
pub fn leaning(take: usize, frames: usize, height: f32, lean: f32) -> Vec<Vec<[f32; 3]>> {
    let point = |frame: usize, number: usize| {
        let (up, time) = (number as f32 / 23.0, frame as f32 / frames as f32);
        let noise = |rate: f32| 0.05 * (rate * (take * 997 + frame * 31 + number) as f32).sin();
        [lean * up * time + noise(1.7), 0.8 - height * up, 3.0 + noise(2.9)]
    };
    (0..frames).map(|frame| (0..24).map(|number| point(frame, number)).collect()).collect()
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a synthetic set in `data`: 10 clips to train on, and 10 to test on.
    pub fn with_data() -> Self {
        let scratch = Self::new();
        scratch.json("synth --out data --subjects 2 --takes 1");
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn edit(&self, name: &str, change: impl Fn(&str) -> String) {
        self.write(name, change(&String::from_utf8(self.read(name)).unwrap()));
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_under(&[], line)
    }

    /// The library path that cargo sets is cleared, since a built binary must start without one.
    pub fn command_under(&self, launcher: &[&str], line: &str) -> Command {
        // Cargo's own runner starts only the test itself.
        let emulator = option_env!("POINTACT_TEST_EMULATOR");
        let words = [launcher, emulator.as_slice(), &[env!("CARGO_BIN_EXE_pointact")]].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).args(line.split(' ')).current_dir(self.0.path());
        command.env("POINTACT_CACHE", self.path("cache")).env_remove("LD_LIBRARY_PATH");
        // Tests run side by side, and threads that spin while they wait would starve the others.
        command.env("OMP_WAIT_POLICY", "passive");
        command
    }

    pub fn lines(&self, line: &str) -> Vec<Value> {
        let Output { status, stdout, stderr } = self.command(line).arg("--json").output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        let stdout = String::from_utf8(stdout).unwrap();
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn json(&self, line: &str) -> Value {
        let [only] = self.lines(line).try_into().unwrap();
        only
    }

    /// Expects exactly one message, holding `expected`, and an orderly failure.
    pub fn fails(&self, line: &str, expected: &str) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(1), 0), "{line}: {stderr}");
        assert_eq!(
            stderr.lines().filter(|line| line.starts_with("error: ")).count(),
            1,
            "{stderr}"
        );
        assert_eq!(stderr.matches(expected).count(), 1, "{line}: {stderr}");
    }

    /// What it prints on stdout and on stderr, when it succeeds.
    pub fn text(&self, line: &str) -> [String; 2] {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let printed = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{line}: {}", printed[1]);
        printed
    }

    /// A `.npy` of clouds, as NumPy writes it.
    pub fn write_clouds(&self, name: &str, frames: &[Vec<[f32; 3]>]) {
        let shape = format!("({}, {}, 3)", frames.len(), frames[0].len());
        self.write_array(name, &shape, frames.concat().as_flattened());
    }

    pub fn write_array(&self, name: &str, shape: &str, values: &[f32]) {
        let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}");
        let mut bytes = [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes()].concat();
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self.write(name, bytes);
    }

    /// Tiny clips in MSR Action3D's layout: two actions by each of ten subjects.
    pub fn write_msr(&self) {
        for (action, subject) in (1..=2).flat_map(|a| (1..=10).map(move |s| (a, s))) {
            let pixel = |at: i32| {
                let (frame, v, u) = (at / 76_800, at / 320 % 240, at % 320);
                let on_bar = v % 200 > 40 && (u - 100 - 9 * action * frame) / 4 == 0;
                if on_bar { 500 + subject } else { 0 }
            };
            let values = [3, 320, 240].into_iter().chain((0..3 * 76_800).map(pixel));
            let bytes: Vec<_> = values.flat_map(i32::to_le_bytes).collect();
            self.write(&format!("data/a{action:02}_s{subject:02}_e01_sdepth.bin"), bytes);
        }
    }
}
