//! UTD-MHAD's clips, changed as a real room would change them.

use anyhow::Result;
use datasets::Entry;
use depth2cloud::nalgebra::{Rotation3, Vector3};
use models::Model;
use models::clips::{Clip, Point};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// Each is the other's mirror image.
const TWINS: [[&str; 2]; 2] =
    [["swipe left", "swipe right"], ["draw circle clockwise", "draw circle counter-clockwise"]];

#[derive(Clone, Copy)]
enum Change {
    None,
    /// By so many degrees, to the left and the right in turn. What the recording lacks stays unseen.
    Turned(f32),
    HiddenBelow(f32),
    Stillness(f32),
    Mirrored,
}

/// A row's name, its change, and whether it is of the classes that have a twin or of the others.
const ROWS: [(&str, Change, Option<bool>); 9] = [
    ("as recorded", Change::None, None),
    ("as recorded, swipes and circles", Change::None, Some(true)),
    ("turned by 45°", Change::Turned(45.0), None),
    ("turned by 70°", Change::Turned(70.0), None),
    ("nothing seen below 0.75 m", Change::HiddenBelow(0.75), None),
    ("nothing seen below 1 m", Change::HiddenBelow(1.0), None),
    ("a second of stillness at each end", Change::Stillness(1.0), None),
    ("mirrored, classes with no side", Change::Mirrored, Some(false)),
    ("mirrored swipes and circles, named as their twins", Change::Mirrored, Some(true)),
];

pub fn print(models: &[Model], clips: &[Entry]) -> Result<()> {
    let outcomes = |(number, entry): (usize, &Entry)| -> Result<Vec<_>> {
        let clip = entry.source.read()?;
        let twin = TWINS
            .iter()
            .find_map(|pair| Some(pair[1 - pair.iter().position(|own| *own == entry.label)?]));
        let row = |(_, change, sided): (_, Change, Option<bool>)| {
            if sided.is_some_and(|sided| sided != twin.is_some()) {
                return Ok(None);
            }
            let label = twin.filter(|_| matches!(change, Change::Mirrored)).unwrap_or(&entry.label);
            let prepared =
                models[0].config().input.prepare(&changed(clip.clone(), change, number))?;
            let right = models.iter().map(|model| Ok(model.predict(&prepared)?.label == label));
            right.collect::<Result<Vec<_>>>().map(Some)
        };
        ROWS.into_iter().map(row).collect()
    };
    let outcomes: Vec<_> = clips.par_iter().enumerate().map(outcomes).collect::<Result<_>>()?;
    println!("| Clips | Right, by model | Of | Mean, % |\n|---|---|---|---|");
    for (row, (name, ..)) in ROWS.into_iter().enumerate() {
        let scored: Vec<_> = outcomes.iter().filter_map(|clip| clip[row].as_ref()).collect();
        let right: Vec<_> = (0..models.len())
            .map(|model| scored.iter().filter(|clip| clip[model]).count())
            .collect();
        let mean =
            100.0 * right.iter().sum::<usize>() as f64 / (models.len() * scored.len()) as f64;
        println!("| {name} | {right:?} | {} | {mean:.1} |", scored.len());
    }
    Ok(())
}

fn changed(mut clip: Clip, change: Change, number: usize) -> Clip {
    let first = clip.frames[0].clone();
    let points = clip.frames.iter_mut().flatten();
    match change {
        Change::None => {}
        Change::Mirrored => points.for_each(|point| point[0] = -point[0]),
        Change::Turned(degrees) => {
            let middle = first.iter().map(|&point| Vector3::from(point)).sum::<Vector3<f32>>()
                / first.len() as f32;
            let turn =
                Rotation3::new(Vector3::y() * degrees.to_radians() * [1.0, -1.0][number % 2]);
            points.for_each(|point| {
                *point = (middle + turn * (Vector3::from(*point) - middle)).into()
            });
        }
        Change::HiddenBelow(metres) => {
            let mut heights: Vec<_> = first.iter().map(|point| point[1]).collect();
            let floor = *heights.select_nth_unstable_by(first.len() * 199 / 200, f32::total_cmp).1;
            clip.frames
                .iter_mut()
                .for_each(|frame| frame.retain(|point| point[1] < floor - metres));
        }
        Change::Stillness(seconds) => {
            // Each frame has its own noise, as a sensor's would.
            let rng = &mut ChaCha8Rng::seed_from_u64(number as u64);
            let mut still = |frame: &[Point]| -> Vec<Vec<Point>> {
                let mut noisy = |&[x, y, z]: &Point| [x, y, z + rng.random_range(-0.01..0.01)];
                (0..(seconds * clip.fps) as usize)
                    .map(|_| frame.iter().map(&mut noisy).collect())
                    .collect()
            };
            let (before, after) = (still(&first), still(&clip.frames[clip.frames.len() - 1]));
            clip.frames = [before, clip.frames, after].concat();
        }
    }
    clip
}
