//! Seeded inputs for the property tests, rich in the ties that random points never have.

use crate::Point;
use crate::tree::Layout;
use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Every SIMD level that this processor runs, with every layout.
pub fn paths() -> impl Iterator<Item = (Level, Layout)> {
    let best = Level::new();
    let levels = [
        Some(best),
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
    ];
    levels.into_iter().flatten().flat_map(|l| [(l, Layout::AsGiven), (l, Layout::Spatial)])
}

/// Points of one kind of cloud.
pub fn points() -> impl Strategy<Value = BoxedStrategy<Point>> {
    let steps = |count: i32| (0..count).prop_map(|step| step as f32 * 0.25);
    let extreme = prop::sample::select(&[-3e38f32, -1e20, -0.0, 0.0, 1e-30, 1.0, 1e20, 3e38][..]);
    prop::sample::select(vec![
        [-1f32..1.0, -1f32..1.0, -1f32..1.0].boxed(),
        [steps(12), steps(12), steps(12)].boxed(),
        [steps(2), steps(2), steps(2)].boxed(),
        [steps(40), steps(40), steps(1)].boxed(),
        [4500f32..4501.0, 4500f32..4501.0, 4500f32..4501.0].boxed(),
        [extreme.clone(), extreme.clone(), extreme].boxed(),
    ])
}

/// Small sizes, and sizes just either side of `edges`.
fn size(up_to: usize, edges: &'static [usize]) -> impl Strategy<Value = usize> {
    let near_edge = (prop::sample::select(edges), 0..3usize).prop_map(|(edge, by)| edge + by - 1);
    prop_oneof![1..up_to, near_edge]
}

/// Where a leaf, a node or a level fills, or the layout changes.
fn cloud_size() -> impl Strategy<Value = usize> {
    size(700, &[16, 32, 256, 512, 1024, 2048, 8192, 12_288])
}

pub fn cloud() -> impl Strategy<Value = Vec<Point>> {
    (points(), cloud_size()).prop_flat_map(|(point, size)| vec(point, size))
}

/// Points, queries, a radius and `k`.
pub fn search() -> impl Strategy<Value = (Vec<Point>, Vec<Point>, f32, usize)> {
    let sizes = (points(), cloud_size(), size(20, &[64, 128, 512]));
    sizes.prop_flat_map(|(point, points, queries)| {
        let radius = prop_oneof![prop::sample::select(&[0.0, 0.25, 0.5, 1e30][..]), 0f32..2.0];
        let queries = queries.min(1_100_000 / points);
        (
            vec(point.clone(), points),
            vec(point, queries),
            radius,
            size(70, &[1, 4, 64, 96, 128, 300]),
        )
    })
}
