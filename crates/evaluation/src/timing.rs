//! Times a model on synthetic-body input that is already in memory.

use crate::{Result, prepare};
use clips::Recipe;
use datasets::{Cache, Dataset, Stored, Synthetic};
use models::Model;
use std::time::{Duration, Instant};

/// Twenty synthetic clips, prepared for a recipe.
pub fn synthetic_clips(recipe: &Recipe) -> Result<(Dataset, Vec<Stored>)> {
    let dataset = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?;
    let clips = prepare(dataset.entries(), recipe, &Cache::none(), &|_| {})?;
    Ok((dataset, clips))
}

/// The [median time](median_time) of one clip's prediction: all draws, sampling and grouping too.
pub fn time_labelling(model: &Model, clips: &[Stored], seconds: f64) -> Result<Duration> {
    let mut inputs = Vec::new();
    for clip in clips {
        inputs.push(model.config().input.inputs(&*clip.load()?)?);
    }
    let mut turns = inputs.iter().cycle();
    median_time(seconds, |_| {
        Ok(model.predict_from(turns.next().map_or_default(Vec::as_slice))?.score)
    })
}

/// Of at least five numbered rounds and `seconds` of them, after one to warm up.
pub fn median_time<T, E>(
    seconds: f64,
    mut round: impl FnMut(usize) -> std::result::Result<T, E>,
) -> std::result::Result<Duration, E> {
    round(0)?;
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.len() < 5 || start.elapsed() < Duration::from_secs_f64(seconds) {
        let before = Instant::now();
        round(times.len() + 1)?;
        times.push(before.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
