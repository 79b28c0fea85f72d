//! Progress, on stderr: a bar on a terminal, and a line for each epoch anywhere.

use clips::Recorded;
use datasets::{Entry, Split};
use evaluation::{EpochMetrics, Note, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use models::Provenance;
use std::io::{self, Write};

pub struct Display {
    bar: ProgressBar,
    silent: bool,
}

impl Display {
    pub fn with_bar() -> Self {
        let style = ProgressStyle::with_template("{prefix:9} {wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is sound"));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), silent: false }
    }

    pub fn lines_only() -> Self {
        Self { bar: ProgressBar::hidden(), silent: false }
    }

    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), silent: true }
    }

    pub fn check_size(&self, metres: f32, kind: Recorded, trained_on: Option<&Provenance>) {
        Note::of_size(metres, kind, trained_on)
            .into_iter()
            .for_each(|note| self.show(Progress::Note(note)));
    }

    pub fn show(&self, progress: Progress) {
        let (stage, done, total) = match progress {
            Progress::Prepared { done, total } => ("preparing", done, total),
            Progress::Stepped { done, total } => ("training", done, total),
            Progress::Scored { done, total } => ("scoring", done, total),
            Progress::Epoch(metrics) => return self.note(&self.epoch_line(&metrics)),
            Progress::Note(note) => return self.note(&format!("note: {note}")),
        };
        self.bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
        if self.bar.prefix() != stage {
            self.bar.set_prefix(stage);
            self.bar.reset_eta();
        }
    }

    pub fn note(&self, line: &str) {
        // Progress that nobody is listening to is no reason to stop a run.
        if !self.silent {
            // In one piece, or under mpirun a result could land before the line's end.
            let line = printable::message(&crate::flags::with_flags(line)) + "\n";
            let _ = self.bar.suspend(|| io::stderr().write_all(line.as_bytes()));
        }
    }

    fn epoch_line(&self, metrics: &EpochMetrics) -> String {
        let EpochMetrics { epoch, loss, train_accuracy, validation_accuracy, .. } = metrics;
        let validation =
            validation_accuracy.map(|share| format!("  validation {:.1}%", 100.0 * share));
        let (train, seconds) = (100.0 * train_accuracy, self.bar.elapsed().as_secs());
        format!(
            "epoch {epoch:3}  loss {loss:.3}  train {train:.1}%{}  {seconds} s",
            validation.unwrap_or_default()
        )
    }
}

/// The parts' sizes, and who is held out.
pub fn describe(split: &Split) -> String {
    let parts = [("train", &split.train), ("validation", &split.validation), ("test", &split.test)];
    let parts =
        parts.into_iter().filter(|(_, entries)| !entries.is_empty()).map(|(name, entries)| {
            match &Entry::subjects(entries)[..] {
                [] => format!("\n  {name}: {} clips", entries.len()),
                subjects => format!(
                    "\n  {name}: {} clips of subjects {}",
                    entries.len(),
                    printable::names(subjects)
                ),
            }
        });
    let found = split.train.len() + split.test.len();
    let partial = (split.missing > 0).then(|| {
        format!("\n  partial: {found} of the protocol's {} clips are here", found + split.missing)
    });
    format!(
        "{}, split {}{}",
        printable::name(&split.dataset),
        split.name,
        parts.chain(partial).collect::<String>()
    )
}

pub fn show_error(error: &anyhow::Error) {
    Display::lines_only().note(&format!("error: {error:#}"));
}
