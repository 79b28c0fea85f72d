//! Time and memory against the number of clips, and the efficiency of two MPI ranks, on Linux.
//!
//!     cargo torch build --workspace --features mpi
//!     cargo torch bench --profile dev --bench scale -- growth ranks
//!
//! The clips are synthetic. `growth` needs 4 GB of disk, and `ranks` needs mpirun.
#![allow(clippy::print_stdout, reason = "this is a program")]

#[path = "../ntu_sized.rs"]
mod ntu_sized;
mod process;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use datasets::Synthetic;
use process::Cost;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

const FRAMES: usize = 66;
const RECORDED: usize = 2000;

#[derive(Parser)]
struct Arguments {
    parts: Vec<Part>,
    #[arg(long, default_value = "target/debug/pointact")]
    pointact: PathBuf,
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Growth,
    Ranks,
}

struct Scratch<'a> {
    folder: &'a Path,
    pointact: &'a Path,
}

fn main() -> Result<()> {
    let Arguments { parts, pointact, .. } = Arguments::parse();
    for part in parts {
        let folder = tempfile::tempdir()?;
        let scratch = Scratch { folder: folder.path(), pointact: &path::absolute(&pointact)? };
        match part {
            Part::Growth => growth(&scratch)?,
            Part::Ranks => ranks(&scratch)?,
        }
    }
    Ok(())
}

impl Scratch<'_> {
    fn run(&self, launcher: &str, arguments: &str) -> Result<Cost> {
        let mut command = Command::new("env");
        command.args(launcher.split_whitespace()).arg(self.pointact).args(arguments.split(' '));
        process::cost(command.current_dir(self.folder))
    }
}

fn growth(scratch: &Scratch) -> Result<()> {
    let recording = scratch.folder.join("recording");
    let synthetic = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?;
    ntu_sized::write(&synthetic.entries()[0].source, RECORDED, &recording)?;
    println!("| Clips | Prepare, s | MB | On disk, MB | One epoch and scoring, s | MB |");
    println!("|---|---|---|---|---|---|");
    for clips in [1000, 10_000] {
        link_clips(&recording, clips, &scratch.folder.join(format!("raw-{clips}")))?;
        let prepare = scratch.run("", &format!("prepare --data raw-{clips} --out {clips}"))?;
        let files = fs::read_dir(scratch.folder.join(format!("{clips}/prepared-clips")))?;
        let bytes: u64 = files.map(|file| Ok(file?.metadata()?.len())).sum::<Result<_>>()?;
        let train = scratch.run("", &format!("train --data {clips} --split xview --epochs 1"))?;
        let [prepare, train] =
            [prepare, train].map(|cost| format!("{:.1} | {}", cost.seconds, cost.peak_megabytes));
        println!("| {clips} | {prepare} | {} | {train} |", bytes / 1_000_000);
    }
    Ok(())
}

/// Each clip links to frames of the one recording, from a start and at a step of its own.
fn link_clips(recording: &Path, clips: usize, folder: &Path) -> Result<()> {
    for clip in 0..clips {
        let (camera, subject, action) = (1 + clip % 3, 1 + clip / 180, 1 + clip / 3 % 60);
        let path = folder.join(format!("S001C{camera:03}P{subject:03}R001A{action:03}"));
        fs::create_dir_all(&path)?;
        for frame in 0..FRAMES {
            let recorded = (clip + frame * (1 + clip / RECORDED)) % RECORDED;
            let [recorded, own] = [recorded, frame].map(ntu_sized::frame_name);
            fs::hard_link(recording.join(recorded), path.join(own))?;
        }
    }
    Ok(())
}

fn ranks(scratch: &Scratch) -> Result<()> {
    scratch.run("", "synth --out data --takes 1")?;
    println!("| Model | One rank, s an epoch | Two ranks | Efficiency |\n|---|---|---|---|");
    for (model, epochs) in [("pointmap-lite", 40), ("pointmapnet-small", 20), ("sfcnet", 2)] {
        let input = format!("--data data --cache cache --model {model}");
        scratch.run("", &format!("prepare {input}"))?;
        let seconds = |ranks: usize, epochs: u8| -> Result<f64> {
            let launcher = format!("mpirun --allow-run-as-root --oversubscribe -n {ranks}");
            let flags = format!("--threads 1 --split none --set training.batch={}", 16 * ranks);
            let run = format!("--epochs {epochs} --out {model}-{ranks}-{epochs}");
            Ok(scratch.run(&launcher, &format!("train {input} {flags} {run}"))?.seconds)
        };
        let an_epoch = |ranks| -> Result<f64> {
            Ok((seconds(ranks, 1 + epochs)? - seconds(ranks, 1)?) / f64::from(epochs))
        };
        let (one, two) = (an_epoch(1)?, an_epoch(2)?);
        println!("| `{model}` | {one:.2} | {two:.2} | {:.0}% |", 50.0 * one / two);
    }
    Ok(())
}
