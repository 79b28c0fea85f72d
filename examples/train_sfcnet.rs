//! Trains `sfcnet-small`, then shows how much it leans on each of its two streams.
//!
//! ```text
//! cargo torch run --example train_sfcnet            # on built-in synthetic clips
//! cargo torch run --example train_sfcnet -- --data DIR
//! ```
#![allow(clippy::print_stdout, reason = "this is a program")]

use anyhow::Result;
use clap::Parser;
use datasets::{Dataset, Synthetic};
use models::{Device, Recognizer};
use std::path::PathBuf;
use training::{Job, Progress, RunConfig};

/// Train sfcnet-small, on DIR or else on synthetic clips.
#[derive(Parser)]
struct Arguments {
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn main() -> Result<()> {
    let (data, mut config) = (Arguments::parse().data, RunConfig::preset("sfcnet-small")?);
    if data.is_none() {
        config.training.epochs = 30;
    }
    let open = |folder| Dataset::open(folder, &Default::default());
    let job =
        Job::new(config, data.map_or_else(|| Synthetic::default().dataset(), open)?.split(None)?);
    let folder = training::new_run_folder(&job.split);
    let score = job.train(&folder, &|progress| match progress {
        Progress::Epoch(end) => println!("epoch {}, loss {:.3}", end.epoch, end.loss),
        Progress::Note(note) => println!("{note}"),
        _ => {}
    })?;
    println!("{} of {} held-out {} clips right", score.correct, score.total, job.split.dataset);

    let recognizer = Recognizer::open(&folder, Device::Cpu)?;
    for entry in job.split.test.iter().take(5) {
        let found =
            recognizer.model().predict(&entry.source.prepare(job.config.input.storage())?)?;
        println!(
            "{} is taken for {}, with weights {:.2?}",
            entry.label, found.label, found.stream_weights
        );
    }
    println!("Saved {}", folder.display());
    Ok(())
}
