//! A few clips of each of UTD-MHAD's classes: the default model, or `pointmap-lite` with and
//! without the MSR Action3D weights.

use crate::accuracy::Runner;
use anyhow::{Context, Result};
use datasets::{Dataset, Entry, Split};
use models::{Device, FOR_ANY_CLOUDS, Model, RECOMMENDED};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use training::{Job, RunConfig, Score};

const SEEDS: u64 = 3;

pub fn print(runner: &Runner, fine_tuned: bool) -> Result<()> {
    let utd = runner.utd.as_ref().context("this table needs --utd")?;
    let whole = Dataset::open(utd, &Default::default())?.split(None)?;
    println!("| Clips a class | Start | Right, by seed | Mean, % |\n|---|---|---|---|");
    let weights = Model::load("pointmap-lite-msr", Device::Cpu)?;
    let rows = match fine_tuned {
        false => vec![(1, RECOMMENDED, None), (2, RECOMMENDED, None)],
        true => [2, 5]
            .into_iter()
            .flat_map(|each| [None, Some(&weights)].map(|init| (each, FOR_ANY_CLOUDS, init)))
            .collect(),
    };
    for (each, model, init) in rows {
        let start = if init.is_some() { "pointmap-lite-msr" } else { model };
        let run = |seed| {
            let mut config = RunConfig::preset(model)?;
            config.training.seed = seed;
            let job = Job { init, resume: true, ..Job::new(config, thinned(&whole, each, seed)) };
            runner.run(&job, &format!("few-clips,{each},{start},seed={seed}"))
        };
        let scores: Vec<_> = (0..SEEDS).map(run).collect::<Result<_>>()?;
        let right: Vec<_> = scores.iter().map(|score| score.correct.to_string()).collect();
        let mean = scores.into_iter().sum::<Score>().accuracy().unwrap_or_default();
        println!("| {each} | {start} | {} | {:.1} |", right.join(", "), 100.0 * mean);
    }
    Ok(())
}

/// The same split with `each` random training clips a class.
fn thinned(split: &Split, each: usize, seed: u64) -> Split {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let few =
        |label| split.train.iter().filter(|entry| entry.label == label).sample(&mut rng, each);
    let train = Entry::labels(&split.train).into_iter().flat_map(few).cloned().collect();
    Split { train, ..split.clone() }
}
