//! `everyday` on real clips, and on falls that it was not trained on.

use anyhow::{Context, Result};
use bodies::{Activity, Everyday, FILM_FPS, Motion};
use datasets::{Cache, Entry, held_out, read_captures};
use models::Model;
use models::clips::Clip;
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
/// CMU's plain falls, and the seconds of each take that hold the fall.
const FALLS: [(&str, [f32; 2]); 3] =
    [("90_16", [0.0, 9.0]), ("90_17", [0.0, 9.0]), ("90_18", [0.0, 9.0])];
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

pub fn print_falls(model: &Model, bvh: &Path) -> Result<()> {
    let (motions, files): (Vec<_>, Vec<_>) = read_captures(bvh)?.into_iter().unzip();
    for (take, [from, to]) in FALLS {
        let at = files
            .iter()
            .position(|file| file.file_stem().is_some_and(|stem| stem == take))
            .context(take)?;
        let fall = motions[at].between(from, to);
        println!("captured fall {take}: {:?}", labels(model, VIEWS, |_| fall.clone())?);
    }
    let others = Everyday::of(held_out(&motions, true));
    for (activity, name) in Activity::ALL {
        let views = if activity == Activity::Fall { 4 * VIEWS } else { VIEWS };
        println!("synthetic {name}: {:?}", labels(model, views, |rng| others.draw(activity, rng))?);
    }
    Ok(())
}

fn labels(
    model: &Model,
    views: u64,
    motion: impl Fn(&mut ChaCha8Rng) -> Motion + Sync,
) -> Result<BTreeMap<&str, usize>> {
    let label = |view| {
        // Training has the low seeds.
        let rng = &mut ChaCha8Rng::seed_from_u64(u64::MAX - view);
        let clip = Clip { frames: motion(rng).film(rng), fps: FILM_FPS };
        Ok(model.predict(&model.config().input.prepare(&clip)?)?.label)
    };
    Ok(tally((0..views).into_par_iter().map(label).collect::<Result<Vec<_>>>()?))
}

fn tally<'a>(labels: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    labels.into_iter().for_each(|label| *counts.entry(label).or_default() += 1);
    counts
}
