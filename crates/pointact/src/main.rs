//! The `pointact` command line: arguments and printing only.

mod arguments;
mod commands;
mod display;
mod launch;
mod output;
mod process;
mod scene;

use anyhow::Result;
use clap::{Parser, Subcommand};
use commands::{Bench, Eval, Inspect, Predict, Prepare, Synth, Train, Watch};
use output::Output;

/// Recognise human actions in depth video.
#[derive(Parser)]
#[command(version)]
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
    /// Prepare a data set for a model ahead of training
    Prepare(Prepare),
    /// Write a synthetic data set
    Synth(Synth),
    /// Time a model's inference and training on synthetic input
    Bench(Bench),
}

fn main() {
    process::exit(match run(Arguments::parse()) {
        Ok(()) => 0,
        // Whoever reads our output, such as `head`, has seen enough.
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            display::show_error(&error);
            1
        }
    })
}

fn run(arguments: Arguments) -> Result<()> {
    process::keep_freed_memory();
    if let Some(threads) = arguments.threads.or_else(launch::share_of_cores) {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        tch::set_num_threads(threads.into());
    }
    let output = Output { json: arguments.json };
    match arguments.command {
        Command::Train(command) => command.run(output),
        Command::Eval(command) => command.run(output),
        Command::Predict(command) => command.run(output),
        Command::Inspect(command) => command.run(output),
        Command::Watch(command) => command.run(output),
        Command::Prepare(command) => command.run(output),
        Command::Synth(command) => command.run(output),
        Command::Bench(command) => command.run(output),
    }
}
