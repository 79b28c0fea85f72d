//! Connected patches of a depth frame, found over runs of pixels.
//!
//! Patches join across any step in depth, because a hand held toward the camera hides its own arm.

use crate::unproject::any_reading;
use std::ops::Range;

struct Run {
    pixels: Range<usize>,
    /// An earlier run of the same patch, or itself.
    parent: usize,
    /// The sum of its squared depths, which is in proportion to its area.
    weight: f32,
}

/// Clears the patches that weigh less than `least`, and all but the `most` heaviest.
pub fn keep_large(depths: &mut [f32], width: usize, least: f32, most: usize) {
    let mut runs: Vec<Run> = Vec::new();
    let mut above = 0;
    for (v, row) in depths.chunks(width).enumerate() {
        let first = runs.len();
        for Range { start, end } in runs_of(row) {
            let (own, weight) = (runs.len(), row[start..end].iter().map(|z| z * z).sum());
            let pixels = v * width + start..v * width + end;
            runs.push(Run { pixels: pixels.clone(), parent: own, weight });
            while above < first && runs[above].pixels.end + width < pixels.start {
                above += 1;
            }
            for other in above..first {
                if runs[other].pixels.start + width > pixels.end {
                    break;
                }
                let [a, b] = [own, other].map(|run| root(&mut runs, run));
                runs[a.max(b)].parent = a.min(b);
            }
        }
        above = first;
    }

    let mut weights = vec![0.0; runs.len()];
    for run in 0..runs.len() {
        runs[run].parent = runs[runs[run].parent].parent;
        weights[runs[run].parent] += runs[run].weight;
    }
    let mut large: Vec<_> =
        (0..runs.len()).filter(|&r| runs[r].parent == r && weights[r] >= least).collect();
    large.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    let mut kept = vec![false; runs.len()];
    large.into_iter().take(most).for_each(|patch| kept[patch] = true);
    runs.into_iter().filter(|run| !kept[run.parent]).for_each(|run| depths[run.pixels].fill(0.0));
}

/// Clears each pixel that fewer than two of its eight neighbours are near in depth: false readings,
/// and those that hang between a body's edge and the wall. One such point can mislead a model.
pub fn clear_strays(depths: &mut [f32], width: usize) {
    let mut strays = Vec::new();
    let rows: Vec<_> = depths.chunks(width).collect();
    for (v, row) in rows.iter().enumerate() {
        let around = &rows[v.saturating_sub(1)..rows.len().min(v + 2)];
        for u in runs_of(row).flatten() {
            let near = |z: &f32| (z - row[u]).abs() < 0.03 * row[u];
            let columns = u.saturating_sub(1)..width.min(u + 2);
            let inside_a_surface = columns.len() == 3 && near(&row[u - 1]) & near(&row[u + 1]);
            let neighbours = around.iter().flat_map(|row| &row[columns.clone()]);
            if !inside_a_surface && neighbours.filter(|z| near(z)).count() < 3 {
                strays.push(v * width + u);
            }
        }
    }
    strays.into_iter().for_each(|pixel| depths[pixel] = 0.0);
}

fn runs_of(row: &[f32]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        end += 16
            * row[end..]
                .as_chunks::<16>()
                .0
                .iter()
                .take_while(|chunk| !any_reading(*chunk))
                .count();
        let start = end + row[end..].iter().position(|&z| z > 0.0)?;
        end = start + row[start..].iter().take_while(|&&z| z > 0.0).count();
        Some(start..end)
    })
}

fn root(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].parent != run {
        runs[run].parent = runs[runs[run].parent].parent;
        run = runs[run].parent;
    }
    run
}
