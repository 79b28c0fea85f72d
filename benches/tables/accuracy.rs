//! Tables whose rows are training runs.

use anyhow::{Context, Result};
use datasets::Dataset;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use training::{Job, Progress, RunConfig, Score};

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
    model: String,
    #[serde(default)]
    data: Data,
    split: Option<String>,
    #[serde(default)]
    set: Vec<String>,
    /// The seeds are 0 and up. The default is one.
    seeds: Option<u64>,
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
}

impl Runner {
    pub fn print(&self, table: &Table) -> Result<()> {
        println!("| Model | Data | Setting | Right, by seed | Of | Mean, % | Published |");
        println!("|---|---|---|---|---|---|---|");
        for row in &table.rows {
            let (data, folder) = match row.data {
                Data::Msr => ("msr", &self.msr),
                Data::Utd => ("utd", &self.utd),
            };
            let folder = folder.as_ref().with_context(|| format!("this table needs --{data}"))?;
            let split = Dataset::open(folder, &Default::default())?.split(row.split.as_deref())?;
            let settings = [&table.set[..], &row.set].concat();
            let mut config = RunConfig::preset(&row.model)?;
            settings.iter().try_for_each(|setting| config.set(setting))?;

            // Named by all that decides the result, so that tables share their common runs.
            let data = format!("{data}-{}", split.name);
            let name = [&[row.model.clone(), data.clone()], &settings[..]].concat().join(",");
            let mut job = Job { resume: true, ..Job::new(config, split) };
            let mut scores = Vec::new();
            for seed in 0..row.seeds.unwrap_or(1) {
                job.config.training.seed = seed;
                scores.push(self.run(&job, &format!("{name},seed={seed}"))?);
            }

            let right: Vec<_> = scores.iter().map(|score| score.correct.to_string()).collect();
            let mean = scores.iter().copied().sum::<Score>().accuracy().unwrap_or_default();
            println!(
                "| {} | {data} | {} | {} | {} | {:.1} | {} |",
                row.model,
                row.set.join(" "),
                right.join(", "),
                job.split.test.len(),
                100.0 * mean,
                row.published
            );
        }
        Ok(())
    }

    pub fn run(&self, job: &Job, name: &str) -> Result<Score> {
        let epochs = job.config.training.epochs;
        let observer = |progress| match progress {
            Progress::Epoch(done) if done.epoch % 10 == 0 => {
                eprintln!("{name}: epoch {} of {epochs}, loss {:.3}", done.epoch, done.loss)
            }
            _ => {}
        };
        Ok(job.train(&self.runs.join(name), &observer)?)
    }
}
