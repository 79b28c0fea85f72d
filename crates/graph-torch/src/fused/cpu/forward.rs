use super::kernels;
use super::norm::{Norm, Statistics, Sums};
use super::problem::{Problem, deal};
use super::tile::Tile;
use crate::Result;
use crate::torch::{Buffer, parallel_map};

/// What the backward pass needs of the forward one.
pub struct Saved {
    pub norms: Vec<Norm>,
    /// How many rows the statistics came from, if they are the batch's.
    pub batch_rows: Option<usize>,
    /// For each group and channel: the winning value before its norm, and its row in the group.
    pub extremes: Buffer<f32>,
    pub places: Buffer<i32>,
}

/// The pooled output. With no `running` statistics, the batch's own are used.
pub fn forward(
    problem: &Problem,
    running: Option<Vec<Statistics>>,
) -> Result<(Buffer<f32>, Saved)> {
    let (last, tasks) = (problem.last(), problem.tasks(1));
    let norm = |layer: usize, statistics| {
        Norm::new(statistics, &problem.layers[layer].gamma, &problem.layers[layer].beta)
    };
    let batch_norm = |layer: usize, parts: Vec<Sums>| {
        norm(
            layer,
            Statistics::of(&Sums::total(problem.layers[layer].width(), parts), problem.rows()),
        )
    };
    let training = running.is_none();
    let mut norms: Vec<_> =
        (0..).zip(running.unwrap_or_default()).map(|(l, s)| norm(l, s)).collect();

    for layer in norms.len()..last {
        let moments = parallel_map(tasks.clone(), |groups| {
            let mut moments = Sums::zeros(problem.layers[layer].width());
            let mut tile = Tile::new(problem, groups, layer);
            while tile.advance(&norms) {
                kernels::add_moments(&tile.linear[layer], &tile.rows.weights, &mut moments);
            }
            moments
        });
        norms.push(batch_norm(layer, moments));
    }

    let (gamma, width) = (&problem.layers[last].gamma, problem.layers[last].width());
    let shape = [problem.clouds, problem.groups, width];
    let (mut extremes, mut places) = (Buffer::new(&shape)?, Buffer::new(&shape)?);
    let length = |groups: usize| groups * width;
    let parts =
        deal(&mut extremes, &tasks, length).into_iter().zip(deal(&mut places, &tasks, length));
    let moments =
        parallel_map(tasks.iter().zip(parts).collect(), |(groups, (extremes, places))| {
            let mut moments = Sums::zeros(width);
            let mut tile = Tile::new(problem, groups.clone(), last);
            while tile.advance(&norms) {
                let (linear, rows) = (&tile.linear[last], &tile.rows);
                let at = length(rows.groups.start - groups.start);
                kernels::pool(linear, &rows.starts, gamma, &mut extremes[at..], &mut places[at..]);
                if training {
                    kernels::add_moments(linear, &rows.weights, &mut moments);
                }
            }
            moments
        });
    if training {
        norms.push(batch_norm(last, moments));
    }

    let mut output = Buffer::new(&shape)?;
    let parts = output.chunks_mut(length(POOLED_ROWS)).zip(extremes.chunks(length(POOLED_ROWS)));
    parallel_map(parts.collect(), |(output, extremes)| {
        kernels::activate(extremes, &norms[last], output)
    });
    Ok((output, Saved { norms, batch_rows: training.then(|| problem.rows()), extremes, places }))
}

/// Groups a task, in the steps that work on the pooled values.
pub const POOLED_ROWS: usize = 128;
