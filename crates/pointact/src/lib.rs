//! The `pointact` command line: arguments and printing only.
//!
//! It is a library for the sake of its two executables, and promises nothing to others.
#![allow(missing_docs, reason = "only this package uses it")]

pub mod arguments;
pub mod commands;
pub mod display;
mod flags;
mod libtorch;
pub mod output;
mod preview;
pub mod process;
mod scene;

pub use libtorch::{HandOver, Libtorch};

use anyhow::Result;
use clap::{Parser, Subcommand};
use commands::{
    Bench, Eval, Export, Inspect, Pose, Predict, Prepare, Pretrain, Synth, Train, Watch,
};
use output::Output;

/// Recognise human actions in depth video.
#[derive(Parser)]
#[command(version, bin_name = "pointact")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print results as one JSON object a line
    #[arg(long, global = true)]
    json: bool,
    /// How many threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Train a model, and score its last epoch on the test clips
    Train(Train),
    /// Score a model on a data set's test clips
    Eval(Eval),
    /// Label clips
    Predict(Predict),
    /// Describe a data set, a clip or a frame
    Inspect(Inspect),
    /// Print the actions in a recording or a live stream as timed events
    Watch(Watch),
    /// Print a person's joints in each frame of a clip, in metres
    Pose(Pose),
    /// Write a model as ONNX, for other runtimes
    Export(Export),
    /// Prepare a data set for a model ahead of training
    Prepare(Prepare),
    /// Teach a body encoder, or the everyday model, from motion capture
    Pretrain(Pretrain),
    /// Write a synthetic data set
    Synth(Synth),
    /// Time a model's inference and training on synthetic input
    Bench(Bench),
}

pub fn main(torch: &dyn Libtorch) -> ! {
    process::exit(match run(Arguments::parse(), torch) {
        Ok(()) => 0,
        // Whoever reads our output, such as `head`, has seen enough.
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            display::show_error(&error);
            1
        }
    })
}

fn run(arguments: Arguments, torch: &dyn Libtorch) -> Result<()> {
    process::keep_freed_memory();
    if let Some(threads) = arguments.threads.or_else(process::share_of_cores) {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        torch.set_threads(threads);
    }
    let output = Output { json: arguments.json };
    match arguments.command {
        Command::Train(command) => torch.train(command, output),
        Command::Eval(command) => command.run(output, torch),
        Command::Predict(command) => command.run(output, torch),
        Command::Inspect(command) => command.run(output),
        Command::Watch(command) => command.run(output, torch),
        Command::Pose(command) => command.run(output),
        Command::Pretrain(command) => torch.pretrain(command, output),
        Command::Export(command) => command.run(output),
        Command::Prepare(command) => command.run(output),
        Command::Synth(command) => command.run(output),
        Command::Bench(command) => command.run(output, torch),
    }
}
