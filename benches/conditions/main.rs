//! Measures trained models away from the clips as they were recorded, and `everyday` on real people.
//!
//!     cargo torch bench --profile dev --bench conditions -- --utd DIR --restage RUN...
//!     cargo torch bench --profile dev --bench conditions -- --utd DIR --msr DIR --everyday everyday --bvh DIR
#![allow(clippy::print_stdout, reason = "this is a program")]

mod everyday;
mod restaging;

use anyhow::{Context, Result};
use clap::Parser;
use datasets::{Dataset, Split};
use models::{Device, Model};
use std::path::PathBuf;

#[derive(Parser)]
struct Arguments {
    /// UTD-MHAD's folder
    #[arg(long)]
    utd: Option<PathBuf>,
    /// MSR Action3D's folder
    #[arg(long)]
    msr: Option<PathBuf>,
    /// CMU's motion capture, as BVH files
    #[arg(long)]
    bvh: Option<PathBuf>,
    /// Models of one recipe that were trained on UTD-MHAD
    #[arg(long, num_args = 1..)]
    restage: Vec<PathBuf>,
    /// A model with the classes of everyday
    #[arg(long)]
    everyday: Option<PathBuf>,
    /// Use no test subject: for --restage, those that this one of two folds leaves out
    #[arg(long)]
    fold: Option<usize>,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { utd, msr, bvh, restage, everyday, fold, .. } = Arguments::parse();
    let open = |folder: PathBuf| Dataset::open(folder, &Default::default())?.split(None);
    let (utd, msr) = (utd.map(open).transpose()?, msr.map(open).transpose()?);
    if !restage.is_empty() {
        let models: Vec<_> =
            restage.iter().map(|run| Model::load(run, Device::Cpu)).collect::<Result<_, _>>()?;
        let split = utd.clone().context("--restage needs --utd")?;
        let clips = if let Some(fold) = fold { split.fold(fold, 2)?.test } else { split.test };
        restaging::print(&models, &clips)?;
    }
    if let Some(model) = everyday {
        let model = Model::load(model, Device::Cpu)?;
        for Split { dataset, train, test, .. } in utd.into_iter().chain(msr) {
            let test = if fold.is_some() { Vec::new() } else { test };
            everyday::print_real(&model, &dataset, [&train, &test])?;
        }
        bvh.map_or(Ok(()), |bvh| everyday::print_falls(&model, &bvh, fold.is_none()))?;
    }
    Ok(())
}
