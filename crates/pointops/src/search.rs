//! Neighbour search: one walk of the tree serves all three kinds.

use crate::shortlist::{Pair, Shortlist};
use crate::tree::{FAN, Layout, NO_POINT, Tree};
use crate::{Neighbours, Point, Result, check};
use fearless_simd::{Level, dispatch, i32x16, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

/// The `k` nearest points to each query, nearest first; all the points, if there are fewer.
pub fn knn(points: &[Point], queries: &[Point], k: usize) -> Result<Neighbours> {
    once(points, queries, Rule::NEAREST, k)
}

/// [`knn`], cut at distance ≤ `radius`.
pub fn knn_within(
    points: &[Point],
    queries: &[Point],
    radius: f32,
    k: usize,
) -> Result<Neighbours> {
    once(points, queries, Rule::within(radius)?, k)
}

/// The first `k` points by index at distance < `radius` from each query, as in PointNet++.
pub fn ball_query(
    points: &[Point],
    queries: &[Point],
    radius: f32,
    k: usize,
) -> Result<Neighbours> {
    once(points, queries, Rule::ball(radius)?, k)
}

pub(crate) fn once(
    points: &[Point],
    queries: &[Point],
    rule: Rule,
    k: usize,
) -> Result<Neighbours> {
    let worth_sorting =
        points.len() > 256 && queries.len() > 64 && !fills_early(points, queries, rule, k);
    let layout = if worth_sorting { Layout::Spatial } else { Layout::AsGiven };
    Index::with_layout(points, layout)?.search(queries, rule, k)
}

/// Whether a ball query that reads the points in order will be done sooner than one in a tree.
fn fills_early(points: &[Point], queries: &[Point], rule: Rule, k: usize) -> bool {
    /// The points that can be read in the time that a tree takes over a query, and over each hit.
    const READS: [usize; 2] = [1024, 96];
    let Rule::FirstInside(reach) = rule else { return false };
    let affordable = k.saturating_mul(READS[1]).saturating_add(READS[0]);
    if points.len() <= affordable {
        return true;
    }
    let sample = || points[..affordable].iter().step_by(affordable / 128);
    let inside = |query: &Point| {
        sample()
            .filter(|point| (0..3).map(|i| (point[i] - query[i]).powi(2)).sum::<f32>() < reach)
            .count()
    };
    let probes = queries.iter().step_by(queries.len() / 16).take(16);
    probes.filter(|query| inside(query) * (affordable / 128) >= k).count() >= 14
}

/// A cloud arranged once for many searches. It holds its own copy of the points.
///
/// ```
/// let index = pointops::Index::new(&[[0.0, 0.0, 0.0], [0.0, 3.0, 4.0]])?;
/// let found = index.knn(&[[0.0, 3.0, 3.0]], 2)?;
/// assert_eq!(found.row(0), [1, 0]);
/// assert_eq!(found.squared_distances(0), [1.0, 18.0]);
/// # Ok::<(), pointops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Index {
    tree: Tree,
    level: Level,
}

/// What a search keeps, with the squared radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Nearest(f32),
    FirstInside(f32),
}

impl Rule {
    pub const NEAREST: Self = Self::Nearest(f32::INFINITY);

    pub fn within(radius: f32) -> Result<Self> {
        check::squared_radius(radius).map(Self::Nearest)
    }

    pub fn ball(radius: f32) -> Result<Self> {
        check::squared_radius(radius).map(Self::FirstInside)
    }
}

/// Queries a task. A search of no more than this stays on the calling thread.
const QUERIES_A_TASK: usize = 512;

impl Index {
    /// Arranges `points`, in time proportional to n log n.
    pub fn new(points: &[Point]) -> Result<Self> {
        Self::with_layout(points, Layout::Spatial)
    }

    fn with_layout(points: &[Point], layout: Layout) -> Result<Self> {
        check::cloud(points)?;
        Ok(Self { tree: Tree::new(points, layout), level: Level::new() })
    }

    /// See [`knn`].
    pub fn knn(&self, queries: &[Point], k: usize) -> Result<Neighbours> {
        self.search(queries, Rule::NEAREST, k)
    }

    /// See [`knn_within`].
    pub fn knn_within(&self, queries: &[Point], radius: f32, k: usize) -> Result<Neighbours> {
        self.search(queries, Rule::within(radius)?, k)
    }

    /// See [`ball_query`].
    pub fn ball_query(&self, queries: &[Point], radius: f32, k: usize) -> Result<Neighbours> {
        self.search(queries, Rule::ball(radius)?, k)
    }

    fn search(&self, queries: &[Point], rule: Rule, k: usize) -> Result<Neighbours> {
        check::finite("query", queries)?;
        check::searchable(self.tree.points, queries.len())?;
        let k = k.min(self.tree.points);
        if rule == Rule::NEAREST {
            check::output_size(queries.len(), k)?;
        }
        let task = |queries: &[Point]| match rule {
            Rule::Nearest(reach) => {
                dispatch!(self.level, simd => rows::<_, false>(simd, &self.tree, queries, reach, k))
            }
            Rule::FirstInside(reach) => {
                dispatch!(self.level, simd => rows::<_, true>(simd, &self.tree, queries, reach, k))
            }
        };
        Ok(if queries.len() <= QUERIES_A_TASK {
            task(queries)
        } else {
            Neighbours::concat(queries.par_chunks(QUERIES_A_TASK).map(task).collect())
        })
    }
}

/// One query's walk. Hits are ranked as (distance, index), or `BY_INDEX` as (index, distance);
/// a squared distance's bits order as its value does.
struct Walk<'a, const BY_INDEX: bool> {
    tree: &'a Tree,
    query: Point,
    /// The squared radius.
    reach: f32,
    shortlist: Shortlist,
}

#[simd]
fn rows<S: Simd, const BY_INDEX: bool>(
    simd: S,
    tree: &Tree,
    queries: &[Point],
    reach: f32,
    k: usize,
) -> Neighbours {
    // A huge `k` with a radius asks for "all of them", which is no guide to the output's size.
    let mut found = Neighbours::with_capacity(queries.len(), queries.len() * k.min(256));
    let shortlist = Shortlist::new(k, tree.leaf_size);
    let mut walk = Walk::<BY_INDEX> { tree, query: [0.0; 3], reach, shortlist };
    let limit: Pair = if BY_INDEX { (NO_POINT, 0) } else { (reach.to_bits() as i32, NO_POINT) };
    for &query in queries {
        walk.query = query;
        walk.shortlist.restart(limit);
        visit_node(simd, &mut walk, tree.levels.len() - 1, 0);
        if BY_INDEX && tree.layout == Layout::AsGiven {
            let (indices, distances) = walk.shortlist.first_pushed();
            found.indices.extend(indices.iter().map(|&index| index as u32));
            found
                .squared_distances
                .extend(distances.iter().map(|&bits| f32::from_bits(bits as u32)));
            found.ends.push(found.indices.len());
            continue;
        }
        let hits = walk.shortlist.finish(simd);
        let (index_at, distance_at) = if BY_INDEX { (32, 0) } else { (0, 32) };
        found.indices.extend(hits.iter().map(|hit| (hit >> index_at) as u32));
        let distances = hits.iter().map(|hit| f32::from_bits((hit >> distance_at) as u32));
        found.squared_distances.extend(distances);
        found.ends.push(found.indices.len());
    }
    found
}

/// Visits the children that may hold a hit, the most promising first.
#[simd]
fn visit_node<S: Simd, const BY_INDEX: bool>(
    simd: S,
    walk: &mut Walk<BY_INDEX>,
    level: usize,
    node: usize,
) {
    const SLOT: i32 = FAN as i32 - 1;
    let boxes = &walk.tree.levels[level][node];
    let distances = boxes.distances(simd, walk.query);
    let first = i32x16::load_array_ref(simd, &boxes.first);
    let done = i32x16::splat(simd, i32::MAX);
    let (keys, ties): (i32x16<S>, i32x16<S>) = if BY_INDEX {
        (distances.simd_lt(walk.reach).select(first, done), i32x16::splat(simd, 0))
    } else {
        (distances.bitcast(), first)
    };

    // With its slot in the low bits, one minimum finds the next child.
    let slots = i32x16::from_fn(simd, |slot| slot as i32);
    let mut waiting = keys.simd_eq(done).select(done, (keys & !SLOT) | slots);
    loop {
        let next = waiting.reduce_min();
        if next == i32::MAX || next & !SLOT > walk.shortlist.limit.0 {
            return;
        }
        waiting = waiting.simd_eq(next).select(done, waiting);
        let slot = (next & SLOT) as usize;
        if (keys[slot], ties[slot]) < walk.shortlist.limit {
            match level {
                0 => visit_leaf(simd, walk, node * FAN + slot),
                _ => visit_node(simd, walk, level - 1, node * FAN + slot),
            }
        }
    }
}

#[inline(always)]
fn visit_leaf<S: Simd, const BY_INDEX: bool>(simd: S, walk: &mut Walk<BY_INDEX>, leaf: usize) {
    if BY_INDEX && walk.tree.layout == Layout::AsGiven {
        return walk.shortlist.push_in_order(walk.tree.scan(simd, leaf, walk.query), walk.reach);
    }
    for (distances, indices) in walk.tree.scan(simd, leaf, walk.query) {
        let bits: S::i32s = distances.bitcast();
        if BY_INDEX {
            walk.shortlist.push(simd, (indices, bits), distances.simd_lt(walk.reach));
        } else {
            walk.shortlist.push(simd, (bits, indices), S::mask32s::splat(simd, true));
        }
    }
    walk.shortlist.prune(simd);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{reference, strategies};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(strategies::config(128))]

        #[test]
        fn every_path_matches_the_reference(
            (points, queries, radius, k) in strategies::search()
        ) {
            let reach = radius * radius;
            for (rule, public) in [
                (Rule::NEAREST, knn(&points, &queries, k)?),
                (Rule::Nearest(reach), knn_within(&points, &queries, radius, k)?),
                (Rule::FirstInside(reach), ball_query(&points, &queries, radius, k)?),
            ] {
                let expected = reference::search(&points, &queries, rule, k);
                prop_assert_eq!(&public, &expected, "{:?}", rule);
                for (level, layout) in strategies::paths() {
                    let index = Index { tree: Tree::new(&points, layout), level };
                    let found = index.search(&queries, rule, k)?;
                    prop_assert_eq!(&found, &expected, "{:?} {:?} {:?}", rule, level, layout);
                }
            }
        }
    }
}
