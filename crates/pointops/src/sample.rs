//! Farthest point sampling.

use crate::tree::{FAN, Layout, NO_POINT, Tree};
use crate::{Point, Result, check};
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

/// Picks `count` points, each the farthest from all those before it, starting at index 0.
///
/// No index is picked twice, so `count` may not exceed the number of points.
pub fn farthest_point_sample(points: &[Point], count: usize) -> Result<Vec<u32>> {
    farthest_point_sample_from(points, count, 0)
}

/// [`farthest_point_sample`] with a chosen first point.
pub fn farthest_point_sample_from(
    points: &[Point],
    count: usize,
    start: usize,
) -> Result<Vec<u32>> {
    check::cloud(points)?;
    check::sampling(points.len(), count, start)?;
    let worth_sorting = points.len() > 1024 && count > 128;
    let layout = if worth_sorting { Layout::Spatial } else { Layout::AsGiven };
    Ok(sample(Level::new(), layout, points, count, start))
}

fn sample(level: Level, layout: Layout, points: &[Point], count: usize, start: usize) -> Vec<u32> {
    let mut picks = Vec::with_capacity(count);
    if count == 0 {
        return picks;
    }
    picks.push(start as u32);
    let tree = Tree::new(points, layout);
    let mut gaps = Gaps::new(&tree);
    dispatch!(level, simd => pick_while_apart(simd, &mut gaps, points, count, &mut picks));

    if picks.len() < count {
        // Every point left coincides with a pick, so they all tie.
        let mut picked = vec![false; points.len()];
        picks.iter().for_each(|&index| picked[index as usize] = true);
        let left = (0..points.len() as u32).filter(|&index| !picked[index as usize]);
        picks.extend(left.take(count - picks.len()));
    }
    picks
}

#[simd]
fn pick_while_apart<S: Simd>(
    simd: S,
    gaps: &mut Gaps,
    points: &[Point],
    count: usize,
    picks: &mut Vec<u32>,
) {
    let root = gaps.tree.levels.len() - 1;
    while picks.len() < count {
        let last = points[picks[picks.len() - 1] as usize];
        let (gap, index) = match points.len() <= gaps.tree.leaf_size {
            true => narrow_leaf(simd, gaps, 0, last),
            false => narrow_node(simd, gaps, root, 0, last),
        };
        if gap == 0.0 {
            break;
        }
        picks.push(index as u32);
    }
}

/// The squared distance from each point to its nearest pick.
struct Gaps<'a> {
    tree: &'a Tree,
    of_points: Vec<f32>,
    /// Shaped like the tree's levels.
    widest: Vec<Vec<Widest>>,
}

/// The widest gap under each child of a node, and the lowest point that has it.
#[derive(Clone, Copy)]
struct Widest {
    gap: [f32; FAN],
    index: [i32; FAN],
}

impl<'a> Gaps<'a> {
    fn new(tree: &'a Tree) -> Self {
        let first_gap = |index: i32| if index == NO_POINT { -1.0 } else { f32::INFINITY };
        let widest = |first: [i32; FAN]| Widest { gap: first.map(first_gap), index: first };
        Self {
            tree,
            of_points: tree.indices().iter().copied().map(first_gap).collect(),
            widest: (tree.levels.iter())
                .map(|level| level.iter().map(|node| widest(node.first)).collect())
                .collect(),
        }
    }
}

/// Takes `pick` into account under one node, and returns the widest gap there with its point.
#[simd]
fn narrow_node<S: Simd>(
    simd: S,
    gaps: &mut Gaps,
    level: usize,
    node: usize,
    pick: Point,
) -> (f32, i32) {
    let before = &gaps.widest[level][node];
    let mut widest = f32x16::load_array_ref(simd, &before.gap);
    let mut indices = i32x16::load_array_ref(simd, &before.index);
    let slots = i32x16::from_fn(simd, |slot| slot as i32);
    let distances = gaps.tree.levels[level][node].distances(simd, pick);
    let mut reached = distances.simd_lt(widest).to_bitmask();
    while reached != 0 {
        let slot = reached.trailing_zeros();
        reached &= reached - 1;
        let child = node * FAN + slot as usize;
        let (gap, index) = match level {
            0 => narrow_leaf(simd, gaps, child, pick),
            _ => narrow_node(simd, gaps, level - 1, child, pick),
        };
        let lane = slots.simd_eq(slot as i32);
        widest = lane.select(f32x16::splat(simd, gap), widest);
        indices = lane.select(i32x16::splat(simd, index), indices);
    }
    gaps.widest[level][node] = Widest { gap: widest.to_array(), index: indices.to_array() };
    let gap = widest.reduce_max();
    (gap, widest.simd_eq(gap).select(indices, i32x16::splat(simd, NO_POINT)).reduce_min())
}

#[inline(always)]
fn narrow_leaf<S: Simd>(simd: S, gaps: &mut Gaps, leaf: usize, pick: Point) -> (f32, i32) {
    let (lanes, in_order) = (S::f32s::LEN, gaps.tree.layout == Layout::AsGiven);
    let of_points = &mut gaps.of_points[leaf * gaps.tree.leaf_size..][..gaps.tree.leaf_size];

    let none = S::i32s::splat(simd, NO_POINT);
    let (mut widest, mut lowest) = (S::f32s::splat(simd, -1.0), none);
    let mut scan = gaps.tree.scan(simd, leaf, pick);
    for stored in of_points.chunks_exact_mut(lanes) {
        let Some((distances, indices)) = scan.next() else { break };
        let narrowed = distances.min(S::f32s::from_slice(simd, stored));
        narrowed.store_slice(stored);
        // Where a lane's indices rise, its first of equal gaps is its lowest.
        if !in_order {
            lowest = narrowed.simd_eq(widest).select(lowest.min(indices), lowest);
        }
        lowest = narrowed.simd_gt(widest).select(indices, lowest);
        widest = widest.max(narrowed);
    }
    let gap = widest.reduce_max();
    (gap, widest.simd_eq(gap).select(lowest, none).reduce_min())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{reference, strategies};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(strategies::config(96))]

        #[test]
        fn every_path_matches_the_reference(
            points in strategies::cloud(),
            count in 0..400usize,
            start: prop::sample::Index,
        ) {
            let (count, start) = (count.min(points.len()), start.index(points.len()));
            let expected = reference::farthest_point_sample(&points, count, start);
            prop_assert_eq!(&farthest_point_sample_from(&points, count, start)?, &expected);
            for (level, layout) in strategies::paths() {
                let found = sample(level, layout, &points, count, start);
                prop_assert_eq!(&found, &expected, "{:?} {:?}", level, layout);
            }
        }
    }
}
