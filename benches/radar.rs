//! Scores the default model on two public radar sets, with each person left out in turn.
//!
//! ```text
//! cargo torch bench --profile dev --bench radar -- --mhomeges DIR --falls DIR
//! ```
#![allow(clippy::print_stdout, reason = "this is a program")]

use anyhow::{Context, Result};
use clap::Parser;
use datasets::recordings::files::{name, read_text, visible_entries};
use datasets::recordings::{Frames, Recording, Scene};
use datasets::{Dataset, Entry, SceneOptions, Source};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use training::{Job, RunConfig};

/// A longer step between frame numbers is the pause between two takes.
const LONGEST_STEP: i64 = 3;
/// A shorter stretch is a stray return, and a longer one several takes.
const FRAMES: std::ops::RangeInclusive<usize> = 5..=60;

#[derive(Parser)]
struct Arguments {
    /// mHomeGes's longGes_1.2m, with a folder for each person
    #[arg(long, value_name = "DIR")]
    mhomeges: Option<PathBuf>,
    /// The radar falls' GatheredData, with a folder for each class
    #[arg(long, value_name = "DIR")]
    falls: Option<PathBuf>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { mhomeges, falls, seed, .. } = Arguments::parse();
    for (folder, has_takes) in [(falls, false), (mhomeges, true)] {
        let Some(folder) = folder else { continue };
        let dataset = Dataset::new(name(&folder), entries(&folder, has_takes)?);
        let mut config = RunConfig::preset_for(models::FOR_ANY_CLOUDS, Some(&dataset))?;
        config.training.seed = seed;
        let (job, runs) = (Job::new(config, dataset.split(Some("none"))?), tempfile::tempdir()?);
        let (people, mut right) = (Entry::subjects(dataset.entries()), 0);
        for (fold, person) in (1..).zip(&people) {
            let score = job.train_fold(fold, people.len(), runs.path(), &|_| {})?.score();
            println!("{person}: {} of {}", score.correct, score.total);
            right += score.correct;
        }
        let clips = dataset.entries().len();
        println!(
            "{}: {right} of {clips}, {:.1}%",
            dataset.name(),
            100.0 * right as f64 / clips as f64
        );
    }
    Ok(())
}

fn entries(folder: &Path, has_takes: bool) -> Result<Vec<Entry>> {
    let (up, forward) = (Some("z".parse()?), Some("y".parse()?));
    let options = SceneOptions { up, forward, fps: Some(10.0), ..Default::default() };
    let (scene, mut entries) = (Arc::new(Scene::of_folder(folder, &options)?), Vec::new());
    for inner in visible_entries(folder)?.iter().filter(|path| path.is_dir()) {
        for file in visible_entries(inner)? {
            let stem = file.file_stem().context("no name")?.to_string_lossy();
            let (words, whole) =
                (stem.split('_').collect::<Vec<_>>(), Source::recorded(file.clone(), &scene));
            let entry = |source, label: &str, subject: &str| Entry {
                source,
                label: label.into(),
                subject: Some(subject.into()),
                part: None,
            };
            if !has_takes {
                entries.push(entry(whole, &name(inner), words[0]));
                continue;
            }
            let recording = Arc::new(Recording::at(&file, &scene)?);
            let take = |frames| whole.clone().stretch(recording.clone(), frames);
            entries.extend(
                takes(&file)?
                    .into_iter()
                    .map(|frames| entry(take(frames), words[words.len() - 1], &name(inner))),
            );
        }
    }
    Ok(entries)
}

fn takes(file: &Path) -> Result<Vec<Frames>> {
    let text = read_text(file)?;
    let mut numbers: Vec<i64> =
        text.lines().filter_map(|row| row.split(',').next()?.parse().ok()).collect();
    numbers.dedup();
    let (mut takes, mut start) = (Vec::new(), 0);
    for take in numbers.chunk_by(|before, after| (1..=LONGEST_STEP).contains(&(after - before))) {
        let end = start + take.len();
        takes.extend(FRAMES.contains(&take.len()).then_some(Frames { start, end: Some(end) }));
        start = end;
    }
    Ok(takes)
}
