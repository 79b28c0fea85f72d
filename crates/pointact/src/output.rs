//! Results, on stdout.

use anyhow::Result;
use datasets::Split;
use serde_json::{Value, json};
use std::io::{self, Write};
use training::Score;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn print(self, text: &str, json: Value) -> Result<()> {
        let mut stdout = io::stdout();
        Ok(if self.json { writeln!(stdout, "{json}") } else { writeln!(stdout, "{text}") }?)
    }

    pub fn score(self, score: Score, split: &Split, name: &str) -> Result<()> {
        let (Score { correct, total, surprise }, accuracy) = (score, score.accuracy());
        let Split { dataset, missing, .. } = split;
        let result = accuracy.map_or("no test clips".into(), |accuracy| {
            format!("{correct} of {total} test clips right ({:.2}%)", 100.0 * accuracy)
        });
        let partial = if *missing > 0 {
            format!(", with {missing} clips of the protocol missing")
        } else {
            String::new()
        };
        self.print(
            &format!("{dataset}, split {name}: {result}{partial}"),
            json!({
                "dataset": dataset,
                "split": name,
                "correct": correct,
                "total": total,
                "accuracy": accuracy,
                "loss": surprise / total as f64,
                "missing": missing,
            }),
        )
    }
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
