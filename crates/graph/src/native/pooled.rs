//! The shared MLP and its max-pool.
//!
//! The first layer is linear, so it is a point's part plus a centre's part, and is computed once for
//! each of those. Members then go through the other layers a tile at a time, in cache.

use super::activation::relu;
use super::format::{Format, Processor, in_format};
use super::layers::{Affine, folded};
use super::points::without_padding;
use super::product::{Packed, Rows, TILE_ROWS};
use super::runs::{Buffer, LANES, unpad, with_scratch};
use super::sinks::{Hidden, Maxima, Padded};
use super::threads::Threads;
use crate::{Pooled, Result};
use fearless_simd::{f32x16, prelude::*};
use ndarray::{ArrayD, s};
use std::ops::Range;

#[derive(Debug)]
pub struct PooledMlp {
    /// A cloud.
    points: usize,
    /// A cloud.
    groups: usize,
    neighbours: usize,
    of_position: Packed,
    of_features: Option<Packed>,
    /// With the first layer's bias.
    of_centre: Packed,
    /// The layers after the first.
    layers: Vec<Packed>,
}

impl PooledMlp {
    pub fn new(processor: Processor, shapes: Pooled<&[usize]>, tensors: &[&ArrayD<f32>]) -> Self {
        let fold = |layer: &[_]| folded(&layer[..1], Some(Affine::new(&layer[1..])));
        let (first, bias) = fold(&tensors[..5]);
        let (of_position, of_features) = (first.slice(s![.., ..3]), first.slice(s![.., 3..]));
        let exact = Processor::at(processor.level);
        // A few features are measurements, whose precision is cheap to keep.
        let for_features = if of_features.ncols() < LANES { exact } else { processor };
        let mut layers: Vec<_> = tensors[5..].chunks(5).map(fold).collect();
        if layers.is_empty() {
            // It is a product that pools.
            layers.push((ndarray::Array2::eye(bias.len()), Vec::new()));
        }
        let points = shapes.points[shapes.points.len() - 2];
        let members = shapes.groups.and_then(|[_, members]| members.last_chunk().copied());
        let [groups, neighbours] = members.unwrap_or([1, points]);
        Self {
            points,
            groups,
            neighbours,
            of_position: Packed::new(exact, of_position, &[]),
            of_features: shapes.features.map(|_| Packed::new(for_features, of_features, &[])),
            of_centre: Packed::new(exact, (-&of_position).view(), &bias),
            layers: layers.iter().map(|(w, bias)| Packed::new(processor, w.view(), bias)).collect(),
        }
    }

    fn last(&self) -> &Packed {
        &self.layers[self.layers.len() - 1]
    }

    pub fn run(&self, inputs: Pooled<&[f32]>, output: &mut [f32], threads: Threads) -> Result<()> {
        let width = self.last().outputs;
        let all_groups = output.len() / width;
        let a_member: usize = self.layers.iter().map(|layer| layer.inputs * layer.outputs).sum();
        let threads = threads.for_work(all_groups * self.neighbours * a_member);
        // Tasks that share a cloud each take its points through the first layer.
        let shares = if threads.count() == 1 { 1 } else { 2 * threads.count() };
        let mut a_task = all_groups.div_ceil(shares).min(1024.max(self.groups));
        if a_task > self.groups {
            a_task -= a_task % self.groups;
        }
        let tasks = (0..).step_by(a_task).zip(output.chunks_mut(a_task * width));
        threads.spread(tasks, |(first, output)| {
            with_scratch(|scratch| {
                self.pool(inputs, first..first + output.len() / width, output, scratch)
            });
            Ok(())
        })
    }

    fn pool(
        &self,
        inputs: Pooled<&[f32]>,
        groups: Range<usize>,
        output: &mut [f32],
        [of_points, of_centres, rows, spare, maxima]: &mut [Buffer; 5],
    ) {
        let maxima = maxima.first(groups.len() * self.last().padded_outputs());
        maxima.fill(0.0);
        let mut tile = Tile { mlp: self, rows, spare, maxima, groups: [0; TILE_ROWS], filled: 0 };
        for cloud in groups.start / self.groups..groups.end.div_ceil(self.groups) {
            let own =
                groups.start.max(cloud * self.groups)..groups.end.min((cloud + 1) * self.groups);
            let of_points = self.project_points(inputs, cloud, of_points, tile.spare);
            let of_centres = of_centres.first(own.len() * self.of_centre.padded_outputs());
            let (centres, members): (&[f32], &[u32]) = match inputs.groups {
                None => (&[0.0; 3], &[]),
                Some([centres, members]) => (
                    &centres[3 * own.start..3 * own.end],
                    bytemuck::cast_slice(
                        &members[own.start * self.neighbours..own.end * self.neighbours],
                    ),
                ),
            };
            self.of_centre.apply(Rows { words: centres, stride: 3 }, of_centres);
            let first = (own.start - groups.start) as u32;
            in_format!(self.last().processor, format => {
                tile.add_groups(format, first, members, of_points, of_centres)
            });
        }
        tile.flush();
        unpad(maxima, self.last().outputs, output);
    }

    fn project_points<'a>(
        &self,
        inputs: Pooled<&[f32]>,
        cloud: usize,
        projected: &'a mut Buffer,
        spare: &mut Buffer,
    ) -> &'a [f32] {
        let span =
            |channels: usize| cloud * self.points * channels..(cloud + 1) * self.points * channels;
        let stride = self.of_position.padded_outputs();
        let rows = projected.first(self.points * stride);
        self.of_position.apply(Rows { words: &inputs.points[span(3)], stride: 3 }, rows);
        if let (Some(layer), Some(features)) = (&self.of_features, inputs.features) {
            let features = layer.rows_of(&features[span(layer.inputs)], spare);
            layer.multiply(features, Padded::<true> { rows, stride });
        }
        rows
    }
}

/// Members after the first layer, which wait for the others. A group may span several tiles.
struct Tile<'a> {
    mlp: &'a PooledMlp,
    rows: &'a mut Buffer,
    spare: &'a mut Buffer,
    maxima: &'a mut [f32],
    groups: [u32; TILE_ROWS],
    filled: usize,
}

impl Tile<'_> {
    /// With no `members`, the one group has every point.
    #[inline(always)]
    fn add_groups<F: Format>(
        &mut self,
        format: F,
        first: u32,
        members: &[u32],
        of_points: &[f32],
        of_centres: &[f32],
    ) {
        let (simd, runs) = (format.simd(), self.mlp.of_centre.padded_outputs() / LANES);
        let (of_points, stride) = (of_points.as_chunks::<LANES>().0, runs * F::WORDS);
        let mut lists = members.chunks_exact(self.mlp.neighbours).map(without_padding);
        for (group, of_centre) in (first..).zip(of_centres.as_chunks().0.chunks_exact(runs)) {
            let list = lists.next();
            let mut waiting = 0..list.map_or(self.mlp.points, <[u32]>::len);
            while !waiting.is_empty() {
                let places = self.filled..TILE_ROWS.min(self.filled + waiting.len());
                let rows = &mut self.rows.first(TILE_ROWS * stride)[places.start * stride..];
                for (row, member) in rows.chunks_exact_mut(stride).zip(waiting.by_ref()) {
                    let point = list.map_or(member, |list| list[member] as usize);
                    let parts = of_points[point * runs..][..runs].iter().zip(of_centre);
                    for (run, (of_point, of_centre)) in parts.enumerate() {
                        let sum = f32x16::load_array_ref(simd, of_point)
                            + f32x16::load_array_ref(simd, of_centre);
                        format.store(relu(sum), row, run);
                    }
                }
                self.filled = places.end;
                self.groups[places].fill(group);
                if self.filled == TILE_ROWS {
                    self.flush();
                }
            }
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let Self { mlp, rows, spare, maxima, groups, filled } = self;
        let (mut from, mut to) = (&mut **rows, &mut **spare);
        for (number, layer) in mlp.layers.iter().enumerate() {
            let stride = layer.processor.stride(layer.inputs);
            let rows = Rows { words: from.first(*filled * stride), stride };
            if number + 1 == mlp.layers.len() {
                layer.multiply(rows, Maxima { maxima, stride: layer.padded_outputs(), groups });
            } else {
                let stride = layer.processor.stride(layer.outputs);
                layer.multiply(rows, Hidden { words: to.first(*filled * stride), stride });
                std::mem::swap(&mut from, &mut to);
            }
        }
        *filled = 0;
    }
}
