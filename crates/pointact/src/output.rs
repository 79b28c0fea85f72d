//! Results, on stdout.

use anyhow::Result;
use datasets::Split;
use evaluation::{ClassScore, Evaluation, Score, are_uneven};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn print(self, text: &str, json: Value) -> Result<()> {
        // JSON's own escapes leave out direction marks and the later control codes.
        let escape = |letter: char| match printable::steers(letter) {
            true => format!("\\u{:04x}", u32::from(letter)),
            false => letter.into(),
        };
        let line = match self.json {
            true => json.to_string().chars().map(escape).collect(),
            false => printable::message(text),
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    /// The sum of some evaluations: one, or one for each fold.
    pub fn score(self, evaluations: &[Evaluation], split: &Split, name: &str) -> Result<()> {
        let score: Score = evaluations.iter().map(Evaluation::score).sum();
        let (Score { correct, total, surprise }, accuracy) = (score, score.accuracy());
        let Split { dataset, missing, .. } = split;
        let result = accuracy.map_or("no test clips".into(), |accuracy| {
            format!("{correct} of {total} test clips right ({:.2}%)", 100.0 * accuracy)
        });
        let mut text = format!("{}, split {name}: {result}", printable::name(dataset));
        if *missing > 0 {
            text += &format!(", with {missing} clips of the protocol missing");
        }

        let classes = ClassScore::of(evaluations);
        let commonest = classes.iter().map(|class| class.clips).max().unwrap_or(0);
        let guessing = commonest as f64 / total as f64;
        let mut trained = HashMap::new();
        split.train.iter().for_each(|entry| *trained.entry(&entry.label).or_insert(0) += 1);
        let uneven =
            are_uneven(classes.iter().map(|c| c.clips)) || are_uneven(trained.into_values());
        if uneven && total > 0 {
            text += &by_class(&classes, guessing);
        }
        let of_class = |class: &ClassScore| {
            json!({
                "class": class.class,
                "clips": class.clips,
                "recall": class.recall(),
                "precision": class.precision(),
            })
        };
        self.print(
            &text,
            json!({
                "dataset": dataset,
                "split": name,
                "correct": correct,
                "total": total,
                "accuracy": accuracy,
                "loss": surprise / total as f64,
                "missing": missing,
                "guessing": guessing,
                "by_class": classes.iter().map(of_class).collect::<Vec<_>>(),
            }),
        )
    }
}

fn by_class(classes: &[ClassScore], guessing: f64) -> String {
    let percent = |share: Option<f64>| share.map_or("-".into(), |s| format!("{:.1}%", 100.0 * s));
    let row = |class: &ClassScore| {
        let [recall, precision] = [class.recall(), class.precision()].map(percent);
        format!(
            "\n  {:5}  {recall:>6}  {precision:>9}  {}",
            class.clips,
            printable::name(&class.class)
        )
    };
    format!(
        "\nThe classes are uneven: always guessing the commonest would score {}\n  clips  recall  precision  class{}",
        percent(Some(guessing)),
        classes.iter().map(row).collect::<String>()
    )
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
