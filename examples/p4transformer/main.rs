//! Trains a network that pointact does not have, on its public interface alone. The stock `pointact`
//! then runs, scores and exports the model's file.
//!
//! ```text
//! cargo torch run --example p4transformer -- --out RUN                  # on synthetic clips
//! cargo torch run --example p4transformer -- --out RUN --data MSR --split first-five
//! ```
#![allow(clippy::print_stdout, reason = "this is a program")]

mod network;

use anyhow::Result;
use clap::Parser;
use datasets::{Dataset, Synthetic};
use models::NetworkConfig;
use models::clips::Recipe;
use std::path::PathBuf;
use training::{Job, Progress, RunConfig};

/// Train a small P4Transformer.
#[derive(Parser)]
struct Arguments {
    /// The run's folder
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    /// A data set's folder [default: built-in synthetic clips]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Which clips to train and test on
    #[arg(long, value_name = "S")]
    split: Option<String>,
    /// Change one config value, such as training.seed=1; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

fn main() -> Result<()> {
    let Arguments { out, data, split, set } = Arguments::parse();
    let input = Recipe { draws: 4, ..Recipe::of_frames(24, 256) };
    let network = NetworkConfig::Graph(network::p4transformer(input.shape())?);
    let mut config = RunConfig { input, network, ..RunConfig::preset("pointmapnet-small")? };
    config.training.epochs = 120;
    config.training.learning_rate = 1e-3;
    set.iter().try_for_each(|assignment| config.set(assignment))?;

    let open = |folder| Dataset::open(folder, &Default::default());
    let dataset = data.map_or_else(|| Synthetic::default().dataset(), open)?;
    let job = Job::new(config, dataset.split(split.as_deref())?);
    let score = job.train(&out, &|progress| {
        if let Progress::Epoch(end) = progress {
            println!("epoch {}, loss {:.3}", end.epoch, end.loss);
        }
    })?;
    println!("{} of {} held-out {} clips right", score.correct, score.total, job.split.dataset);
    Ok(())
}
