//! A run's `report.html`: one file, with no script and nothing to fetch. maud escapes all text.

mod charts;
mod embedding;

use crate::{EpochMetrics, Evaluation, Job, Outcome, Result};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The most test clips that the t-SNE plots show.
pub const PLOTTED_CLIPS: usize = 1500;
const MISTAKES: usize = 15;
/// The confusion table grows with the square of the classes, and past this no browser shows it.
const CONFUSED_CLASSES: usize = 500;

pub fn page(job: &Job, history: &[EpochMetrics], evaluation: &Evaluation) -> Result<String> {
    let (split, score) = (&job.split, evaluation.score());
    let title = format!("{}, split {}", printable::name(&split.dataset), split.name);
    let classes = evaluation.classes.iter().map(printable::name).collect();
    let evaluation = &Evaluation { classes, ..evaluation.clone() };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (title) }
                p.headline {
                    @if let Some(accuracy) = score.accuracy() {
                        strong { (format!("{:.2}%", 100.0 * accuracy)) }
                        " " (score.correct) " of " (score.total) " test clips right. "
                    } @else { "No test clips. " }
                    "The last of " (history.len()) " epochs on " (split.train.len())
                    " clips, with seed " (job.config.training.seed) "."
                }
                h2 { "Learning curves" }
                .row { (curves(history)) }
                @if score.total > 0 {
                    h2 { "Features of the test clips (t-SNE)" }
                    (features(evaluation))
                    @if evaluation.classes.len() <= CONFUSED_CLASSES {
                        h2 { "Confusion and recall by class" }
                        .wide { (confusion(evaluation)) }
                    }
                    h2 { "The worst mistakes" }
                    .wide { (mistakes(evaluation)) }
                }
                details { summary { "Config" } pre { (job.config.to_toml()?) } }
            }
        }
    };
    Ok(page.into_string())
}

fn curves(history: &[EpochMetrics]) -> Markup {
    let loss = history.iter().map(|epoch| epoch.loss).collect();
    let train = history.iter().map(|epoch| 100.0 * epoch.train_accuracy).collect();
    let validation =
        history.iter().flat_map(|epoch| Some(100.0 * epoch.validation_accuracy?)).collect();
    html! {
        (charts::lines("Loss", &[("training", loss)]))
        (charts::lines("Accuracy, %", &[("training, augmented", train), ("validation", validation)]))
    }
}

fn features(evaluation: &Evaluation) -> Markup {
    let outcomes: Vec<_> = evaluation.outcomes.iter().step_by(evaluation.feature_step).collect();
    html! {
        .row {
            @for (name, rows) in &evaluation.features {
                (charts::scatter(name, &embedding::tsne(rows), &outcomes, &evaluation.classes))
            }
        }
        p.legend {
            @for (class, name) in evaluation.classes.iter().enumerate() {
                span { i style={ "background:" (charts::colour(class)) } {} (name) } " "
            }
            span { "A ring marks a mistake." }
        }
    }
}

fn confusion(evaluation: &Evaluation) -> Markup {
    let classes = &evaluation.classes;
    let mut counts = vec![vec![0; classes.len()]; classes.len()];
    evaluation.outcomes.iter().for_each(|outcome| counts[outcome.label][outcome.predicted] += 1);
    html! {
        table.confusion {
            tr {
                th.corner { "Truth ↓ Prediction →" }
                @for name in classes { th.turned { span { (name) } } }
                th.corner colspan="2" { "Recall" }
            }
            @for (class, row) in counts.iter().enumerate() {
                @let total: usize = row.iter().sum();
                @let share = |count: usize| count as f32 / total.max(1) as f32;
                tr {
                    th { (classes[class]) }
                    @for (predicted, &count) in row.iter().enumerate() {
                        @let hue = if predicted == class { 205 } else { 10 };
                        @if count == 0 { td {} } @else {
                            td style=(format!("background:hsl({hue} 80% {:.0}%)", 90.0 - 30.0 * share(count))) { (count) }
                        }
                    }
                    td.recall { meter value=(share(row[class])) {} }
                    td.recall { @if total > 0 { (format!("{:.0}% of {total}", 100.0 * share(row[class]))) } }
                }
            }
        }
    }
}

fn mistakes(evaluation: &Evaluation) -> Markup {
    let mut wrong: Vec<&Outcome> =
        evaluation.outcomes.iter().filter(|o| o.label != o.predicted).collect();
    wrong.sort_by(|a, b| a.true_score.total_cmp(&b.true_score));
    let named = |class: usize, score: f32| format!("{} ({score:.2})", evaluation.classes[class]);
    html! {
        @if wrong.is_empty() { p { "None." } } @else {
            table.mistakes {
                tr { th { "Clip" } th { "Truth" } th { "Prediction" } }
                @for outcome in wrong.iter().take(MISTAKES) {
                    tr {
                        td { (datasets::Row::name(outcome.row, &outcome.clip)) }
                        td { (named(outcome.label, outcome.true_score)) }
                        td { (named(outcome.predicted, outcome.score)) }
                    }
                }
            }
        }
    }
}
