//! Random graphs of every operation give the same natively as on libtorch, and can be trained.

use graph::{Backend, Device, Graph, Grouping, Result, Value};
use graph_torch::{Mode, Network, Torch, tensor_of};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

/// Tries one operation on some of the `values`. Many tries do not fit, and are refused.
fn grow(graph: &mut Graph, values: &[Value], rng: &mut ChaCha8Rng) -> Result<Value> {
    let [a, b] = [(); 2].map(|()| *values.choose(rng).unwrap());
    let (name, shape) = (&format!("node{}", graph.nodes().len()), graph.shape(a).to_vec());
    let [axis, other] = [(); 2].map(|()| rng.random_range(0..shape.len()));
    let (size, start) = (rng.random_range(1..40), rng.random_range(-8..8));
    let squeezed: Vec<_> = shape.iter().map(|&size| if rng.random() { size } else { 1 }).collect();
    // Distances between computed points differ in their rounding, and so would the groups.
    let points = graph.input();
    match rng.random_range(0..23) {
        0 => graph.slice_by(a, axis, start..start + size as i32, rng.random_range(1..4)),
        1 => graph.reshape(a, &shape.into_iter().rev().collect::<Vec<_>>()),
        2 => graph.concat(&[a, b, a], axis),
        3 => graph.transpose(a, [axis, other]),
        4 => graph.linear(name, a, size).and_then(|linear| graph.gelu(linear)),
        5 => graph.dense(name, a, size),
        6 => graph.batch_norm(name, a),
        7 if graph.width(a) > 8 => graph.layer_norm(name, a),
        8 => graph.relu(a),
        9 => graph.abs(a),
        10 => graph.softmax(a, axis),
        11 => graph.add(a, b),
        12 => graph.learned(name, &squeezed).and_then(|learned| graph.subtract(learned, a)),
        13 => graph.multiply(a, b),
        14 => graph.transpose(b, [axis, other]).and_then(|turned| graph.mat_mul(a, turned)),
        15 => graph.max(a, axis),
        16 => graph.sum(a, axis).and_then(|sum| graph.scale(sum, 0.1)),
        17 => graph.mean(a, axis),
        18 => graph.sample(points, size).and_then(|picks| graph.gather(a, picks)),
        19 => graph.pool_all(name, points, rng.random::<bool>().then_some(a), &[size, 9]),
        20 | 21 => {
            let centres = graph.slice(points, 1, start..start + 9)?;
            let grouping = *[Grouping::KnnWithin, Grouping::BallQuery].choose(rng).unwrap();
            let groups =
                graph.group(points, centres, grouping, rng.random_range(0.1..1.5), size)?;
            match rng.random_range(0..4) {
                0 => graph.gather(a, groups.members),
                layers => graph.pool_groups(
                    name,
                    groups,
                    rng.random::<bool>().then_some(a),
                    &[size, 20, 7][..layers],
                ),
            }
        }
        _ => graph.dropout(a),
    }
}

#[test]
fn random_graphs() {
    // Tests run side by side, and threads that spin while they wait would starve the others.
    tch::set_num_threads(1);
    let mut kinds = HashSet::new();
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut graph = Graph::new(&[2, 21, 3]).unwrap();
        let mut values = vec![graph.input()];
        while values.len() < 30 {
            let grown = grow(&mut graph, &values, rng).ok();
            values.extend(grown.filter(|&new| graph.nodes()[new.index()].count() < 20_000));
        }
        // Only some, so that the buffers of the others are used again.
        for value in values.iter().skip(1).step_by(2) {
            graph.set_output(&format!("value{}", value.index()), *value).unwrap();
            kinds.insert(graph.nodes()[value.index()].operation.kind());
        }

        let inputs: Vec<f32> = (0..3 * 126).map(|_| rng.random_range(-1.0..1.0)).collect();
        let weights = graph.first_weights(seed);
        let backends: [&dyn Backend; 2] = [&Device::CpuF32, &Torch::on(tch::Device::Cpu)];
        let [native, torch] =
            backends.map(|on| on.load(&graph, &weights).unwrap().run(&inputs).unwrap());
        assert_eq!(native.len(), torch.len());
        for (native, torch) in native.iter().zip(torch) {
            assert!(
                (native - torch).abs() < 2e-4 * (1.0 + torch.abs()),
                "seed {seed}: {native}, {torch}"
            );
        }

        let network =
            Network::new(&tch::nn::VarStore::new(tch::Device::Cpu).root(), &graph, &weights)
                .unwrap();
        let (batch, last) = (tensor_of(&inputs, &[3, 2, 21, 3]).unwrap(), values[29]);
        let (result, parameters) =
            (network.forward(&batch, Mode::Train).unwrap(), network.parameters(last));
        if !parameters.is_empty() {
            result.sum(tch::Kind::Float).backward();
            assert!(parameters.values().all(|parameter| parameter.grad().defined()), "seed {seed}");
        }
    }
    assert!(kinds.len() >= 18, "{kinds:?}");
}

#[test]
fn first_weights_are_pytorchs() {
    let mut graph = Graph::new(&[5]).unwrap();
    graph.project("layer", graph.input(), 40).unwrap();
    tch::manual_seed(7);
    let bound = 5f64.sqrt().recip();
    let theirs = tch::Tensor::zeros([200], tch::kind::FLOAT_CPU).uniform_(-bound, bound);
    let ours = graph.first_weights(7)["layer.weight"].iter().copied().collect::<Vec<_>>();
    assert!(theirs.allclose(&tch::Tensor::from_slice(&ours), 0.0, 1e-7, false));
}
