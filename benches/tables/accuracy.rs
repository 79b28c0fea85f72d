//! Tables whose rows are training runs.

use anyhow::{Context, Result};
use datasets::{Dataset, Split};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;
use training::{Device, Job, RunConfig, Score};

pub type Tables = BTreeMap<String, Table>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// Changes that all rows share.
    #[serde(default)]
    set: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// A preset, or a config file beside this one.
    model: String,
    #[serde(default)]
    data: Data,
    split: Option<String>,
    #[serde(default)]
    set: Vec<String>,
    /// The seeds are 0 and up. The default is one.
    seeds: Option<u64>,
    /// Scores training subjects that are left out in turn, and no test clip.
    folds: Option<usize>,
    #[serde(default)]
    published: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Data {
    #[default]
    Msr,
    Utd,
}

pub struct Runner {
    pub msr: Option<PathBuf>,
    pub utd: Option<PathBuf>,
    pub runs: PathBuf,
    /// Runs at a time.
    pub jobs: usize,
}

/// One seed of a row, or one fold of that.
struct Run {
    /// All that decides its result, so that tables share their common runs.
    name: String,
    config: RunConfig,
    split: Split,
}

impl Runner {
    pub fn print(&self, tables: &[(&str, &Table)]) -> Result<()> {
        let rows =
            tables.iter().flat_map(|(_, table)| table.rows.iter().map(move |row| (*table, row)));
        let rows: Vec<_> =
            rows.map(|(table, row)| self.runs_of(table, row)).collect::<Result<_>>()?;
        let scores = self.run_all(rows.iter().flatten().flatten().collect())?;
        let mut rows = rows.iter();
        for (name, table) in tables {
            println!("\n### {name}\n");
            println!("| Model | Data | Setting | Right, by seed | Of | Mean, % | Published |");
            println!("|---|---|---|---|---|---|---|");
            for (row, seeds) in table.rows.iter().zip(&mut rows) {
                let of_seed = |folds: &Vec<Run>| folds.iter().map(|run| scores[&run.name]).sum();
                let by_seed: Vec<Score> = seeds.iter().map(of_seed).collect();
                let right: Vec<_> = by_seed.iter().map(|score| score.correct.to_string()).collect();
                let mean = by_seed.iter().copied().sum::<Score>().accuracy().unwrap_or_default();
                let Split { dataset, name, .. } = &seeds[0][0].split;
                println!(
                    "| {} | {dataset}, {} | {} | {} | {} | {:.1} | {} |",
                    row.model,
                    if row.folds.is_some() { "left-out training subjects" } else { name },
                    row.set.join(" "),
                    right.join(", "),
                    by_seed[0].total,
                    100.0 * mean,
                    row.published
                );
            }
        }
        Ok(())
    }

    /// By seed, then by fold.
    fn runs_of(&self, table: &Table, row: &Row) -> Result<Vec<Vec<Run>>> {
        let (data, folder) = match row.data {
            Data::Msr => ("msr", &self.msr),
            Data::Utd => ("utd", &self.utd),
        };
        let folder = folder.as_ref().with_context(|| format!("this table needs --{data}"))?;
        let split = Dataset::open(folder, &Default::default())?.split(row.split.as_deref())?;
        let splits = match row.folds {
            Some(folds) => {
                (1..=folds).map(|fold| split.fold(fold, folds)).collect::<Result<_, _>>()?
            }
            None => vec![split],
        };
        let mut config = match row.model.ends_with(".toml") {
            true => RunConfig::read(&Path::new("benches/tables").join(&row.model))?,
            false => RunConfig::preset(&row.model)?,
        };
        table.set.iter().chain(&row.set).try_for_each(|setting| config.set(setting))?;
        let digest = xxhash_rust::xxh3::xxh3_64(config.to_toml()?.as_bytes()) as u32;
        let of_seed = |seed| {
            config.training.seed = seed;
            let run = |split: &Split| Run {
                name: format!("{},{digest:08x},{data}-{},seed={seed}", row.model, split.name),
                config: config.clone(),
                split: split.clone(),
            };
            splits.iter().map(run).collect()
        };
        Ok((0..row.seeds.unwrap_or(1).max(1)).map(of_seed).collect())
    }

    fn run_all(&self, mut runs: Vec<&Run>) -> Result<BTreeMap<String, Score>> {
        let mut seen = std::collections::HashSet::new();
        runs.retain(|run| seen.insert(&run.name));
        let waiting = Mutex::new(runs.into_iter());
        let next = || waiting.lock().expect("taking a run cannot panic").next();
        let work = || -> Result<Vec<_>> {
            training::take_own_stream(Device::cuda_if_available())?;
            let run = |Run { name, config, split }: &Run| {
                let job = Job { resume: true, ..Job::new(config.clone(), split.clone()) };
                Ok((name.clone(), self.run(&job, name)?))
            };
            std::iter::from_fn(next).map(run).collect()
        };
        let scores: Result<Vec<_>> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| worker.join().expect("a run panicked")).collect()
        });
        Ok(scores?.into_iter().flatten().collect())
    }

    pub fn run(&self, job: &Job, name: &str) -> Result<Score> {
        let start = Instant::now();
        let score = job.train(&self.runs.join(name), &|_| {});
        let score = score.inspect_err(|error| eprintln!("{name}: {error}"))?;
        let (Score { correct, total, surprise }, seconds) = (score, start.elapsed().as_secs());
        let loss = surprise / total as f64;
        eprintln!("{name}: {correct} of {total} right, loss {loss:.3}, in {seconds} s");
        Ok(score)
    }
}
