//! Trains on one benchmark and scores on the other, on the ten actions that both have.

use crate::accuracy::Runner;
use anyhow::{Context, Result};
use datasets::{Dataset, Entry, Split};
use models::RECOMMENDED;
use training::{Job, RunConfig, Score};

const SEEDS: u64 = 3;
/// UTD-MHAD's label, and MSR Action3D's.
const SHARED: [[&str; 2]; 10] = [
    ["wave", "high arm wave"],
    ["clap", "hand clap"],
    ["throw", "high throw"],
    ["draw x", "draw x"],
    ["draw circle clockwise", "draw circle"],
    ["tennis swing", "tennis swing"],
    ["tennis serve", "tennis serve"],
    ["catch", "hand catch"],
    ["pick up and throw", "pick up and throw"],
    ["jog", "jogging"],
];

pub fn print(runner: &Runner) -> Result<()> {
    let clips = |set: usize| -> Result<Vec<_>> {
        let folder =
            [&runner.utd, &runner.msr][set].as_ref().context("this table needs --utd and --msr")?;
        let shared = |entry: &Entry| {
            let label = SHARED.iter().find(|labels| labels[set] == entry.label)?[0].into();
            Some(Entry { label, subject: None, ..entry.clone() })
        };
        Ok(Dataset::open(folder, &Default::default())?
            .entries()
            .iter()
            .filter_map(shared)
            .collect())
    };
    println!("| Trained on | Right on the other, by seed | Of | Mean, % |\n|---|---|---|---|");
    for (from, name) in ["UTD-MHAD", "MSR Action3D"].into_iter().enumerate() {
        let (train, test) = (clips(from)?, clips(1 - from)?);
        let whole = Dataset::new("both", train.clone()).split(Some("none"))?;
        let split = Split { train, test, ..whole };
        let run = |seed| {
            let mut config = RunConfig::preset(RECOMMENDED)?;
            config.training.seed = seed;
            runner.run(
                &Job { resume: true, ..Job::new(config, split.clone()) },
                &format!("transfer,{from},seed={seed}"),
            )
        };
        let scores: Vec<_> = (0..SEEDS).map(run).collect::<Result<_>>()?;
        let right: Vec<_> = scores.iter().map(|score| score.correct.to_string()).collect();
        let mean = scores.into_iter().sum::<Score>().accuracy().unwrap_or_default();
        println!("| {name} | {} | {} | {:.1} |", right.join(", "), split.test.len(), 100.0 * mean);
    }
    Ok(())
}
