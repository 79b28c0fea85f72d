//! `everyday` on real clips, and on falls that it was not trained on.

use anyhow::{Context, Result};
use bodies::{Activity, Everyday, FILM_FPS, Motion};
use datasets::{Cache, Entry, held_out, read_captures};
use models::clips::Clip;
use models::{Live, Model};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

/// A benchmark's label, and everyday's.
const SHARED: [(&str, &str); 14] = [
    ("bend", "bend"),
    ("boxing", "punch"),
    ("forward kick", "kick"),
    ("forward punch", "punch"),
    ("high arm wave", "wave"),
    ("jog", "run"),
    ("jogging", "run"),
    ("side kick", "kick"),
    ("sit to stand", "stand up"),
    ("squat", "squat"),
    ("stand to sit", "sit down"),
    ("two hand wave", "wave"),
    ("walk", "walk"),
    ("wave", "wave"),
];
/// CMU's takes that name a fall. The first three are plain, and the simulated falls were shaped after
/// a look at them. The others end acrobatics, and steered nothing.
const FALLS: [&str; 7] = ["90_16", "90_17", "90_18", "85_15", "88_04", "90_12", "90_13"];
/// Bodies and views of each.
const VIEWS: u64 = 100;

pub fn print_real(model: &Model, dataset: &str, parts: [&[Entry]; 2]) -> Result<()> {
    let fall =
        model.classes().iter().position(|class| class == "fall").context("it knows no fall")?;
    for (part, clips) in
        ["training", "test"].into_iter().zip(parts).filter(|part| !part.1.is_empty())
    {
        let label = |entry: &Entry| {
            let clip = Cache::of_user().prepare(&entry.source, &model.config().input)?;
            let prediction = model.predict(&*clip.load()?)?;
            Ok((prediction.label, prediction.scores[fall]))
        };
        let found: Vec<_> = clips.par_iter().map(label).collect::<Result<_>>()?;
        let (mut right, mut total) = (0, 0);
        for (own, shared) in SHARED {
            let given = tally(
                clips.iter().zip(&found).filter(|clip| clip.0.label == own).map(|clip| clip.1.0),
            );
            if !given.is_empty() {
                (right, total) = (
                    right + given.get(shared).unwrap_or(&0),
                    total + given.values().sum::<usize>(),
                );
                println!("  {own}: {given:?}");
            }
        }
        let (falls, most) = (
            found.iter().filter(|found| found.0 == "fall").count(),
            found.iter().map(|found| found.1).fold(0.0, f32::max),
        );
        println!(
            "{dataset}, {part} subjects: {right} of {total} right; {falls} of all {} clips are called a fall, whose probability is at most {most:.2}",
            clips.len()
        );
    }
    Ok(())
}

pub fn print_falls(model: &Model, bvh: &Path, with_tests: bool) -> Result<()> {
    let (motions, files): (Vec<_>, Vec<_>) = read_captures(bvh)?.into_iter().unzip();
    for take in &FALLS[..if with_tests { FALLS.len() } else { 3 }] {
        let at = files
            .iter()
            .position(|file| file.file_stem().is_some_and(|stem| stem == *take))
            .context(*take)?;
        print_views(model, take, VIEWS, |_| motions[at].clone())?;
    }
    let others = Everyday::of(held_out(&motions, true));
    for (activity, name) in Activity::ALL {
        let views = if activity == Activity::Fall { 4 * VIEWS } else { VIEWS };
        print_views(model, name, views, |rng| others.draw(activity, rng))?;
    }
    Ok(())
}

/// What `predict` calls each view, and in how many `watch` reports a fall.
fn print_views(
    model: &Model,
    name: &str,
    views: u64,
    motion: impl Fn(&mut ChaCha8Rng) -> Motion + Sync,
) -> Result<()> {
    let label = |view| {
        // Training has the low seeds.
        let rng = &mut ChaCha8Rng::seed_from_u64(u64::MAX - view);
        let clip = Clip { frames: motion(rng).film(rng), fps: FILM_FPS };
        let (mut live, mut events) = (Live::new(model, Default::default()), Vec::new());
        for (frame, points) in clip.frames.iter().enumerate() {
            events.extend(live.push(frame as f64 / f64::from(FILM_FPS), points)?);
        }
        let falls =
            events.into_iter().chain(live.finish()?).any(|event| event.what.label() == "fall");
        Ok((model.predict(&model.config().input.prepare(&clip)?)?.label, falls))
    };
    let found = (0..views).into_par_iter().map(label).collect::<Result<Vec<_>>>()?;
    let watched = found.iter().filter(|view| view.1).count();
    println!(
        "{name}: {:?}; a fall is watched in {watched}",
        tally(found.iter().map(|view| view.0))
    );
    Ok(())
}

fn tally<'a>(labels: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    labels.into_iter().for_each(|label| *counts.entry(label).or_default() += 1);
    counts
}
