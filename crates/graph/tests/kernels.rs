//! Holds the native kernels to plain arithmetic in `f64`, on every processor that this machine has.

use graph::native::Processor;
use graph::{Backend, Graph, Grouping, Role, Value, Weights};
use ndarray::{Array2, ArrayView2, Axis, Ix2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn numbers(count: usize, seed: usize) -> Vec<f32> {
    (0..count).map(|at| ((at * at + seed) as f64 * 0.731).sin() as f32).collect()
}

/// With norms that do something, and half of their scales negative.
fn weights(graph: &Graph) -> Weights {
    let mut weights = graph.first_weights(1);
    for (seed, own) in
        graph.parameters().enumerate().filter(|own| !matches!(own.1.role, Role::Layer(_)))
    {
        let offset = if own.role == Role::Variance { 1.5 } else { 0.0 };
        let tensor = weights.get_mut(&own.name).unwrap();
        tensor.assign(&(ndarray::Array1::from(numbers(own.shape[0], seed)) + offset));
    }
    weights
}

fn check(graph: &Graph, value: Value, input: &[f32], expected: Array2<f64>) {
    let (mut graph, weights) = (graph.clone(), weights(graph));
    graph.set_output("result", value).unwrap();
    let size = expected.fold(1.0, |size, value| value.abs().max(size));
    for processor in Processor::all() {
        let found = processor.load(&graph, &weights).unwrap().run(input).unwrap();
        assert_eq!(found.len(), expected.len());
        let most = size * if processor.rounds() { 2e-2 } else { 2e-5 };
        for (found, expected) in found.iter().zip(&expected) {
            assert!(
                (f64::from(*found) - expected).abs() <= most,
                "{found}, not {expected}, on {processor:?}"
            );
        }
    }
}

fn matrix(values: &[f32], width: usize) -> Array2<f64> {
    ArrayView2::from_shape((values.len() / width, width), values).unwrap().mapv(f64::from)
}

fn dense(rows: &Array2<f64>, name: &str, weights: &Weights) -> Array2<f64> {
    let tensor = |part: &str| weights[&format!("{name}.{part}")].mapv(f64::from);
    let linear = rows.dot(&tensor("linear.weight").into_dimensionality::<Ix2>().unwrap().t());
    let normed =
        (linear - tensor("norm.running_mean")) / (tensor("norm.running_var") + 1e-5).sqrt();
    let scaled = normed * tensor("norm.weight") + tensor("norm.bias");
    scaled.mapv(|value| value.max(0.0)).into_dimensionality().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn dense_layers(batch in 1..4usize, rows in 1..210usize, inputs in 1..70usize, outputs in 1..140usize) {
        let mut graph = Graph::new(&[rows, inputs])?;
        let result = graph.dense("layer", graph.input(), outputs)?;
        let input = numbers(batch * rows * inputs, 0);
        check(&graph, result, &input, dense(&matrix(&input, inputs), "layer", &weights(&graph)));
    }

    #[test]
    fn pooled_mlps(
        (clouds, points, features) in (1..4usize, 8..120usize, prop::sample::select(&[0, 2, 21])),
        groups in prop::option::weighted(0.8, (1..9usize, 1..130usize, 0.2..2.5f32)),
        widths in prop::collection::vec(1..90usize, 1..4),
    ) {
        let mut graph = Graph::new(&[clouds, points, 3 + features])?;
        let positions = graph.slice(graph.input(), 2, 0..3)?;
        let of_points = (features > 0).then(|| graph.slice(graph.input(), 2, 3..3 + features as i32)).transpose()?;
        let pooled = match groups {
            None => graph.pool_all("mlp", positions, of_points, &widths)?,
            Some((count, neighbours, radius)) => {
                let centres = graph.slice(positions, 1, 0..count as i32)?;
                let groups = graph.group(positions, centres, Grouping::KnnWithin, radius, neighbours)?;
                graph.pool_groups("mlp", groups, of_points, &widths)?
            }
        };

        let (input, weights) = (numbers(clouds * points * (3 + features), 0), weights(&graph));
        let mut expected = Array2::zeros((0, widths[widths.len() - 1]));
        for cloud in input.chunks(points * (3 + features)) {
            let positions: Vec<_> = cloud.chunks(3 + features).map(|p| [p[0], p[1], p[2]]).collect();
            let mut members = vec![([0.0; 3], Vec::from_iter(0..points))];
            if let Some((count, neighbours, radius)) = groups {
                let found = pointops::knn_within(&positions, &positions[..count], radius, neighbours)?;
                let rows = found.rows().map(|row| row.iter().map(|&index| index as usize).collect());
                members = positions.iter().copied().zip(rows).collect();
            }
            for (centre, members) in members {
                let mut rows = matrix(cloud, 3 + features).select(Axis(0), &members);
                (0..3).for_each(|axis| rows.column_mut(axis).mapv_inplace(|v| v - f64::from(centre[axis])));
                let rows = (0..widths.len()).fold(rows, |rows, layer| dense(&rows, &format!("mlp.{layer}"), &weights));
                expected.push_row(rows.fold_axis(Axis(0), 0.0, |a: &f64, b| a.max(*b)).view())?;
            }
        }
        check(&graph, pooled, &input, expected);
    }

    #[test]
    fn softmax_of_small_and_huge_numbers(rows in 1..5usize, width in 1..70usize, scale in prop::sample::select(&[1.0, 30.0, 1e30f32])) {
        let mut graph = Graph::new(&[rows, width])?;
        let result = graph.softmax(graph.input(), 1)?;
        let input: Vec<_> = numbers(rows * width, 0).iter().map(|number| number * scale).collect();
        let mut expected = matrix(&input, width);
        for mut row in expected.rows_mut() {
            let powers = (&row - row.fold(f64::MIN, |a, b| a.max(*b))).exp();
            row.assign(&(&powers / powers.sum()));
        }
        check(&graph, result, &input, expected);
    }
}

#[test]
fn threads_and_batches_change_no_bit() {
    let mut graph = Graph::new(&[3, 400, 3]).unwrap();
    let picks = graph.sample(graph.input(), 101).unwrap();
    let centres = graph.gather(graph.input(), picks).unwrap();
    let groups = graph.group(graph.input(), centres, Grouping::BallQuery, 0.7, 32).unwrap();
    let pooled = graph.pool_groups("mlp", groups, None, &[32, 128]).unwrap();
    let mixed = graph.linear("mixed", pooled, 250).unwrap();
    graph.set_output("result", mixed).unwrap();
    let (engine, inputs) =
        (Processor::fastest().load(&graph, &weights(&graph)).unwrap(), numbers(4 * 3600, 0));
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let alone: Vec<_> = inputs
        .chunks(3600)
        .flat_map(|input| pool(1).install(|| engine.run(input).unwrap()))
        .collect();
    for threads in [2, 3, 7] {
        assert!(
            pool(threads).install(|| engine.run(&inputs).unwrap()) == alone,
            "{threads} threads"
        );
    }
}
