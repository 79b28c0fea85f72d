//! A cloud laid out for SIMD: leaves of separate x, y and z arrays, under nodes of 16 boxes.
//!
//! Rounding is monotonic, so a box's distance, computed with the same operations as a point's, is
//! never above that of a point inside it. Pruning by boxes is therefore exact.

use crate::Point;
use fearless_simd::{f32x16, prelude::*};
use std::array;

/// Children a node, and a multiple of every SIMD width.
pub const FAN: usize = 16;
/// The index of a padding lane, or of a missing child's first point.
pub const NO_POINT: i32 = i32::MAX;
/// Smaller parts of a cloud are not worth another thread.
const PARALLEL_SPLIT: usize = 8192;

/// How points are dealt to leaves. It changes the speed, never the result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// In the given order, in long leaves: nearly free to build, and searched by brute force.
    AsGiven,
    /// By median splits, into small compact leaves.
    Spatial,
}

impl Layout {
    fn leaf_size(self, points: usize) -> usize {
        match self {
            Self::AsGiven => points.next_multiple_of(FAN).clamp(FAN, 512),
            Self::Spatial => 32,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tree {
    coordinates: [Vec<f32>; 3],
    indices: Vec<i32>,
    pub points: usize,
    pub layout: Layout,
    pub leaf_size: usize,
    /// Child `slot` of node `n` is number `n * FAN + slot` of the level below, or a leaf below
    /// level 0. The last level is the root alone.
    pub levels: Vec<Vec<Node>>,
}

/// The bounding box and lowest point index of each child.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Node {
    low: [[f32; FAN]; 3],
    high: [[f32; FAN]; 3],
    pub first: [i32; FAN],
}

#[derive(Clone, Copy)]
struct Indexed {
    point: Point,
    index: i32,
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Point,
    high: Point,
    first: i32,
}

impl Tree {
    pub fn new(points: &[Point], layout: Layout) -> Self {
        let leaf_size = layout.leaf_size(points.len());
        let mut order: Vec<_> =
            points.iter().zip(0..).map(|(&point, index)| Indexed { point, index }).collect();
        if let Layout::Spatial = layout {
            split(&mut order, leaf_size);
        }

        let mut levels = Vec::new();
        let mut bounds: Vec<_> = order.chunks(leaf_size).map(Bounds::of_points).collect();
        while levels.is_empty() || bounds.len() > 1 {
            levels.push(bounds.chunks(FAN).map(Node::new).collect());
            bounds = bounds.chunks(FAN).map(|part| Bounds::of(part.iter().copied())).collect();
        }

        let padding = Indexed { point: [f32::INFINITY; 3], index: NO_POINT };
        order.resize(points.len().next_multiple_of(leaf_size), padding);
        Self {
            coordinates: array::from_fn(|axis| order.iter().map(|p| p.point[axis]).collect()),
            indices: order.iter().map(|p| p.index).collect(),
            points: points.len(),
            layout,
            leaf_size,
            levels,
        }
    }

    /// The index held by every lane of every leaf.
    pub fn indices(&self) -> &[i32] {
        &self.indices
    }

    /// A vector at a time: the squared distances from `query` to a leaf's points, and their indices.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, leaf: usize, query: Point) -> Scan<'_, S> {
        let span = leaf * self.leaf_size..(leaf + 1) * self.leaf_size;
        let [x, y, z] = &self.coordinates;
        Scan {
            simd,
            query,
            coordinates: [&x[span.clone()], &y[span.clone()], &z[span.clone()]],
            indices: &self.indices[span],
            at: 0,
        }
    }
}

/// See [`Tree::scan`]. Adaptors with closures would not be sure to inherit the SIMD level.
pub struct Scan<'a, S> {
    simd: S,
    query: Point,
    coordinates: [&'a [f32]; 3],
    indices: &'a [i32],
    at: usize,
}

impl<S: Simd> Iterator for Scan<'_, S> {
    type Item = (S::f32s, S::i32s);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let lanes = self.at..self.at + S::f32s::LEN;
        let indices = S::i32s::from_slice(self.simd, self.indices.get(lanes.clone())?);
        self.at = lanes.end;
        let [x, y, z] = self.coordinates;
        let dx = S::f32s::from_slice(self.simd, &x[lanes.clone()]) - self.query[0];
        let dy = S::f32s::from_slice(self.simd, &y[lanes.clone()]) - self.query[1];
        let dz = S::f32s::from_slice(self.simd, &z[lanes]) - self.query[2];
        Some((dx * dx + dy * dy + dz * dz, indices))
    }
}

impl Node {
    fn new(children: &[Bounds]) -> Self {
        let child = |slot: usize| children.get(slot).unwrap_or(&Bounds::EMPTY);
        Self {
            low: array::from_fn(|axis| array::from_fn(|slot| child(slot).low[axis])),
            high: array::from_fn(|axis| array::from_fn(|slot| child(slot).high[axis])),
            first: array::from_fn(|slot| child(slot).first),
        }
    }

    /// The squared distance from `query` to each child's box; infinite for a missing child.
    #[inline(always)]
    pub fn distances<S: Simd>(&self, simd: S, query: Point) -> f32x16<S> {
        let mut sum = f32x16::splat(simd, 0.0);
        for (axis, &at) in query.iter().enumerate() {
            let below = f32x16::load_array_ref(simd, &self.low[axis]) - at;
            let above = f32x16::splat(simd, at) - f32x16::load_array_ref(simd, &self.high[axis]);
            let gap = below.max(above).max(0.0);
            sum += gap * gap;
        }
        sum
    }
}

impl Bounds {
    const EMPTY: Self =
        Self { low: [f32::INFINITY; 3], high: [f32::NEG_INFINITY; 3], first: NO_POINT };

    fn of_points(points: &[Indexed]) -> Self {
        Self::of(points.iter().map(|p| Self { low: p.point, high: p.point, first: p.index }))
    }

    fn of(parts: impl Iterator<Item = Self>) -> Self {
        // Plain comparisons: `f32::min` pays for handling NaN, which cannot occur here.
        parts.fold(Self::EMPTY, |a, b| Self {
            low: array::from_fn(|i| if a.low[i] < b.low[i] { a.low[i] } else { b.low[i] }),
            high: array::from_fn(|i| if a.high[i] > b.high[i] { a.high[i] } else { b.high[i] }),
            first: a.first.min(b.first),
        })
    }
}

/// Orders points so that every aligned run of a power of two of leaves is a cell of a k-d tree.
fn split(points: &mut [Indexed], leaf_size: usize) {
    if points.len() <= leaf_size {
        return;
    }
    let middle = points.len().div_ceil(leaf_size).next_power_of_two() / 2 * leaf_size;
    let Bounds { low, high, .. } = Bounds::of_points(points);
    let extent: Point = array::from_fn(|axis| high[axis] - low[axis]);
    let axis = (0..3).fold(0, |best, axis| if extent[axis] > extent[best] { axis } else { best });
    if extent[axis] > 0.0 {
        points.select_nth_unstable_by(middle, |a, b| {
            a.point[axis].partial_cmp(&b.point[axis]).unwrap_or(std::cmp::Ordering::Equal)
        });
    } else {
        // Copies of one point go in index order, so that a search can stop after the first few.
        points.select_nth_unstable_by_key(middle, |p| p.index);
    }
    let (left, right) = points.split_at_mut(middle);
    if right.len() >= PARALLEL_SPLIT / 2 {
        rayon::join(|| split(left, leaf_size), || split(right, leaf_size));
    } else {
        split(left, leaf_size);
        split(right, leaf_size);
    }
}
