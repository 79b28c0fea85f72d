//! Criterion benchmarks of pointops on synthetic surfaces: `cargo torch bench --profile dev`.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use criterion::{Criterion, criterion_group, criterion_main};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use pointops::{Index, Point, ragged};
use rayon::prelude::*;
use std::num::NonZero;
use std::time::Duration;

/// Points scattered over a rippled sheet of unit height.
fn surface(points: usize, seed: usize) -> Vec<Point> {
    let point = |number: usize| {
        let [x, y] = [0.754_877_666_2, 0.569_840_290_9]
            .map(|step: f64| (number as f64 * step).fract() as f32);
        [0.4 * x, y, 0.05 * (9.0 * x + 14.0 * y).sin()]
    };
    (seed * points..(seed + 1) * points).map(point).collect()
}

fn batches(criterion: &mut Criterion) {
    for (points, count, k) in [(512, 128, 48), (2048, 512, 64)] {
        let clouds: Vec<_> = (0..24).map(|seed| surface(points, seed)).collect();
        let queries: Vec<_> = clouds.iter().map(|cloud| &cloud[..count]).collect();
        let mut group = criterion.benchmark_group(format!("24 x {count} of {points}"));
        group.bench_function("fps", |b| b.iter(|| ragged::farthest_point_sample(&clouds, count)));
        group.bench_function("knn_within", |b| {
            b.iter(|| ragged::knn_within(&clouds, &queries, 0.245, k))
        });
        group.bench_function("ball_query", |b| {
            b.iter(|| ragged::ball_query(&clouds, &queries, 0.245, k))
        });
    }
}

fn large_clouds(criterion: &mut Criterion) {
    let (queries, k) = (surface(4096, 1000), NonZero::new(32).unwrap());
    for size in [115_000, 1_000_000] {
        let cloud = surface(size, 0);
        let mut group = criterion.benchmark_group(format!("4096 of {size}"));
        group.bench_function("fps", |b| b.iter(|| pointops::farthest_point_sample(&cloud, 4096)));

        let index = Index::new(&cloud).unwrap();
        group.bench_function("build", |b| b.iter(|| Index::new(&cloud)));
        group.bench_function("knn", |b| b.iter(|| index.knn(&queries, k.get())));

        // The k-d tree that a Rust programmer would otherwise take.
        let build = || ImmutableKdTree::<f32, 3>::new_from_slice_parallel(&cloud).unwrap();
        let tree = build();
        let nearest = |query| tree.query(query).nearest_n::<SquaredEuclidean<f32>>(k).execute();
        group.bench_function("build with kiddo", |b| b.iter(build));
        group.bench_function("knn with kiddo", |b| {
            b.iter(|| queries.par_iter().map(nearest).collect::<Vec<_>>())
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = batches, large_clouds
}
criterion_main!(benches);
