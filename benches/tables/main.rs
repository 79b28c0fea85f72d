//! Trains the runs behind the tables of docs/results.md, and prints those tables.
//!
//!     cargo torch bench --profile dev --bench tables -- --msr DIR --utd DIR [TABLE...]
//!
//! A finished run is only scored again, and an interrupted one goes on.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a program")]

mod accuracy;
mod cost;
mod few_clips;
#[path = "../ntu_sized.rs"]
mod ntu_sized;
mod transfer;

use accuracy::{Runner, Tables};
use anyhow::{Result, ensure};
use clap::Parser;
use std::path::PathBuf;

/// The tables that are not in tables.toml.
const OTHERS: [&str; 4] = ["pointmapnet-6", "few-clips", "fine-tuning", "transfer"];

#[derive(Parser)]
struct Arguments {
    /// Names from tables.toml, pointmapnet-6, few-clips, fine-tuning or transfer. With none, the names are listed
    tables: Vec<String>,
    /// MSR Action3D's folder
    #[arg(long)]
    msr: Option<PathBuf>,
    /// UTD-MHAD's folder
    #[arg(long)]
    utd: Option<PathBuf>,
    /// Where the runs are kept
    #[arg(long, default_value = "runs/tables")]
    runs: PathBuf,
    /// Takes the tables from this file in place of tables.toml
    #[arg(long)]
    from: Option<PathBuf>,
    /// Runs at a time. One of these small data sets does not fill a GPU
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=24))]
    jobs: u8,
    /// [default: every core]
    #[arg(long)]
    threads: Option<u16>,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { tables: wanted, msr, utd, runs, from, jobs, threads, .. } = Arguments::parse();
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        tch::set_num_threads(threads.into());
    }
    let text = from.map(std::fs::read_to_string).transpose()?;
    let tables: Tables = toml::from_str(text.as_deref().unwrap_or(include_str!("tables.toml")))?;
    let names: Vec<_> = tables.keys().map(String::as_str).chain(OTHERS).collect();
    let listing = format!("the tables are {}", names.join(", "));
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), listing);
    if wanted.is_empty() {
        println!("{listing}");
    }

    let runner = Runner { msr, utd, runs, jobs: jobs.into() };
    let trained = wanted.iter().filter_map(|name| Some((name.as_str(), tables.get(name)?)));
    runner.print(&trained.collect::<Vec<_>>())?;
    for name in wanted.iter().filter(|name| !tables.contains_key(*name)) {
        println!("\n### {name}\n");
        match name.as_str() {
            "pointmapnet-6" => cost::print(),
            "transfer" => transfer::print(&runner),
            _ => few_clips::print(&runner, name == "fine-tuning"),
        }?;
    }
    Ok(())
}
