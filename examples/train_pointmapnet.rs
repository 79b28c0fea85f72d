//! Trains `pointmapnet-small` and saves it.
//!
//! ```text
//! cargo torch run --example train_pointmapnet                  # on built-in synthetic clips
//! cargo torch run --example train_pointmapnet -- --data DIR    # on a data set
//! ```
#![allow(clippy::print_stdout, reason = "this is a program")]

use anyhow::Result;
use clap::Parser;
use datasets::{Dataset, SceneOptions, Synthetic};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use training::{Job, Progress, RunConfig};

/// Train pointmapnet-small.
#[derive(Parser)]
struct Arguments {
    /// A data set's folder [default: built-in synthetic clips]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn main() -> Result<()> {
    let mut config = RunConfig::preset("pointmapnet-small")?;
    let dataset = match Arguments::parse().data {
        Some(folder) => Dataset::open(folder, &SceneOptions::default())?,
        None => {
            // Synthetic bodies are quicker to learn than people.
            config.training.epochs = 40;
            Synthetic::default().dataset()?
        }
    };
    let split = dataset.split(None)?;
    let folder = training::new_run_folder(&split);
    println!("Training on {} {} clips", split.train.len(), dataset.name());

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let show = |progress| match progress {
        Progress::Prepared { done, total }
        | Progress::Stepped { done, total }
        | Progress::Scored { done, total } => {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
        Progress::Note(note) => bar.println(note.to_string()),
        Progress::Epoch(end) => {
            bar.set_message(format!("epoch {}, loss {:.3}", end.epoch, end.loss))
        }
    };
    let job = Job::new(config, split);
    let score = job.train(&folder, &show)?;
    bar.finish();

    if let Some(accuracy) = score.accuracy() {
        let (percent, name) = (100.0 * accuracy, dataset.name());
        println!(
            "{percent:.1}% right on held-out {name} clips ({} of {})",
            score.correct, score.total
        );
    }
    println!("Saved {}", folder.join("model.safetensors").display());
    Ok(())
}
