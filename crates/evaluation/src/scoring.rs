//! Runs a model over stored clips, in batches that are drawn ahead.

use crate::prepare::labels;
use crate::{Evaluation, Observer, Outcome, Progress, Result, Team};
use datasets::{Entry, Stored};
use models::Model;
use ndarray::{Array2, aview1};
use rayon::prelude::*;
use std::sync::mpsc::sync_channel;
use std::thread::Scope;

/// Batches that are ready and waiting.
const AHEAD: usize = 2;

/// Makes each item on another thread, while the caller works on those before.
pub fn ahead<'a, T: Send + 'a>(
    mut items: impl Iterator<Item = T> + Send + 'a,
    scope: &'a Scope<'a, '_>,
) -> impl Iterator<Item = T> {
    let (sender, receiver) = sync_channel(AHEAD);
    // Sending fails once the caller has stopped.
    scope.spawn(move || drop(items.try_for_each(|item| sender.send(item))));
    receiver.into_iter()
}

/// Scores prepared clips, and keeps the features of at most `feature_rows` of them.
///
/// Each process takes its own share of the batches, and all return the whole result. A clip's batch
/// does not depend on how many they are, so neither does its rounding.
pub fn score(
    model: &Model,
    entries: &[Entry],
    clips: &[Stored],
    feature_rows: usize,
    team: &dyn Team,
    observer: Observer,
) -> Result<Evaluation> {
    let (classes, config) = (model.classes(), model.config());
    let (labels, total) = (labels(entries, classes)?, clips.len());
    let feature_step = total.div_ceil(feature_rows.max(1)).max(1);
    let mut features = Vec::new();
    if let Some(first) = clips.first().filter(|_| feature_rows > 0) {
        let table = |width| Array2::zeros((total.div_ceil(feature_step), width));
        let sample = model.predict(&*first.load()?)?.features;
        features.extend(sample.into_iter().map(|(name, row)| (name.to_owned(), table(row.len()))));
    }

    let at_once = model.clips_at_once()?;
    let own: Vec<_> = clips.chunks(at_once).enumerate().filter(|(at, _)| team.owns(*at)).collect();
    let batches = own.into_iter().map(|(number, clips)| -> Result<_> {
        let draws = clips.par_iter().map(|clip| Ok(config.input.inputs(&*clip.load()?)?));
        let inputs: Vec<_> = draws.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        Ok((number * at_once, models::batch(&config.input, &inputs)?))
    });
    let mut results = vec![[0.0; 3]; total];
    std::thread::scope(|scope| -> Result<()> {
        for batch in ahead(batches, scope) {
            let (first, batch) = batch?;
            for (index, found) in (first..).zip(model.predict_all(&batch, config.input.draws)?) {
                let predicted = classes.iter().take_while(|class| *class != found.label).count();
                let true_score = found.scores[labels[index] as usize];
                results[index] = [predicted as f32, found.score, true_score];
                if index % feature_step == 0 {
                    for ((_, table), (_, row)) in features.iter_mut().zip(&found.features) {
                        table.row_mut(index / feature_step).assign(&aview1(row));
                    }
                }
            }
            observer(Progress::Scored { done: total.min(first + at_once), total });
        }
        Ok(())
    })?;
    team.sum(results.as_flattened_mut());
    features.iter_mut().for_each(|(_, table)| team.sum(table.as_slice_mut().unwrap_or_default()));

    let outcome = |((entry, label), [predicted, score, true_score]): ((&Entry, i64), [f32; 3])| {
        let (clip, row) = (entry.source.path().into(), entry.source.row());
        Outcome {
            clip,
            row,
            label: label as usize,
            predicted: predicted as usize,
            score,
            true_score,
        }
    };
    let outcomes = entries.iter().zip(labels).zip(results).map(outcome).collect();
    Ok(Evaluation { classes: classes.into(), outcomes, features, feature_step })
}
