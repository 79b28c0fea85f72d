//! Holds the fused operation to the plain layers, run in f64.

use super::cpu::level::at_every_level;
use super::cuda::PROGRAM;
use super::{Backend, pool};
use crate::shared_mlp::{Groups, SharedMlp};
use crate::{Mode, Result};
use pointops::tensor::knn_within;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use tch::nn::VarStore;
use tch::{Device, Kind, Tensor};
use torch_kernels::Launcher;

#[derive(Clone, Copy, Debug)]
struct Case {
    /// Clouds, points a cloud, groups a cloud, neighbours.
    sizes: [i64; 4],
    features: i64,
    widths: &'static [usize],
    radius: f32,
    /// Every point, with its features, is there this many times.
    copies: i64,
    /// Added to the features, to put the statistics' mean far from zero.
    bias: f64,
}

const USUAL: Case = Case {
    sizes: [5, 60, 14, 12],
    features: 7,
    widths: &[32, 16, 48],
    radius: 9.0,
    copies: 1,
    bias: 0.0,
};

fn uniform(shape: &[i64], rng: &mut ChaCha8Rng) -> Tensor {
    let values: Vec<f32> =
        (0..shape.iter().product()).map(|_| rng.random_range(-1.0..1.0)).collect();
    Tensor::from_slice(&values).view(shape)
}

fn shared_mlp(store: &VarStore, features: usize, widths: &[usize]) -> Result<SharedMlp> {
    let mut graph = graph::Graph::new(&[1, 3])?;
    let features = (features > 0).then(|| graph.slice(graph.input(), 1, 0..features as i32));
    graph.pool_all("mlp", graph.input(), features.transpose()?, widths)?;
    let mut tensors =
        crate::Network::new(&store.root(), &graph, &graph.first_weights(0))?.tensors();
    let in_order = graph.parameters().flat_map(|parameter| tensors.remove(&parameter.name));
    Ok(SharedMlp::of(&Vec::from_iter(in_order)))
}

/// The output, every gradient and the running statistics, by name.
type Results = BTreeMap<String, Tensor>;

/// With no backend, the plain layers run.
fn run(case: Case, mode: Mode, backend: Option<Backend>, device: Device) -> Result<Results> {
    let rng = &mut ChaCha8Rng::seed_from_u64(7);
    let mut store = VarStore::new(device);
    let mlp = shared_mlp(&store, case.features as usize, case.widths)?;
    let variables: BTreeMap<_, _> = store.variables().into_iter().collect();
    for (name, variable) in &variables {
        // About half of the norms' scales come out negative.
        let values = uniform(&variable.size(), rng);
        variable.detach().copy_(&if name.ends_with("_var") { values + 1.5 } else { values });
    }
    let kind = if backend.is_some() { Kind::Float } else { Kind::Double };
    store.set_kind(kind);

    let [clouds, count, groups, neighbours] = case.sizes;
    let mut copied = |width| {
        uniform(&[clouds, count / case.copies, width], rng).repeat([1, case.copies, 1]).to(device)
    };
    let (points, features) = (copied(3), copied(case.features) + case.bias);
    let centres = points.narrow(1, 0, groups);
    let members = knn_within(&points, &centres, case.radius, neighbours as usize)?.indices;
    let features = features.to_kind(kind).set_requires_grad(true);
    let groups = Groups {
        points: &points.to_kind(kind),
        features: (case.features > 0).then_some(&features),
        centres: &centres.to_kind(kind),
        members: &members,
    };
    assert_eq!(Backend::of(&mlp.layers, &groups)?.is_some(), backend.is_some());
    let output = match backend {
        Some(backend) => pool(backend, &mlp.layers, &groups, mode)?,
        None => mlp.pool_by_layers(&groups, mode)?,
    };
    (&output * uniform(&output.size(), rng).to(device)).sum(kind).backward();

    let mut results = BTreeMap::from([("output".to_owned(), output)]);
    results.extend(groups.features.map(|features| ("features".to_owned(), features.grad())));
    let result =
        |variable: Tensor| if variable.requires_grad() { variable.grad() } else { variable };
    results.extend(variables.into_iter().map(|(name, variable)| (name, result(variable))));
    Ok(results)
}

/// `size` measures a tensor, both for the error and for what it is an error of.
fn compare(found: &Results, plain: &Results, size: fn(Tensor) -> Tensor, most: f64, what: &str) {
    for (name, expected) in plain {
        let [error, whole] = [&found[name] - expected, expected.shallow_clone()]
            .map(|tensor| size(tensor).double_value(&[]));
        assert!(whole > 0.0 && error <= most * whole, "{name}: {error} of {whole}, {what}");
    }
}

fn largest(tensor: Tensor) -> Tensor {
    tensor.abs().max()
}

/// On the CPU at every SIMD level, and with the CUDA kernels emulated.
fn agree_within([on_cpu, emulated]: [f64; 2], case: Case) {
    static EMULATED: LazyLock<&dyn Launcher> =
        LazyLock::new(|| kernel_emulator::emulate(&PROGRAM, 900));
    for mode in [Mode::Train, Mode::Eval] {
        let plain = run(case, mode, None, Device::Cpu).unwrap();
        let check = |backend, tolerance, name: &str| {
            let found = run(case, mode, Some(backend), Device::Cpu).unwrap();
            compare(&found, &plain, largest, tolerance, &format!("{name} {mode:?} {case:?}"));
        };
        at_every_level(|level| check(Backend::Cpu, on_cpu, &format!("{level:?}")));
        if cfg!(target_os = "linux") {
            check(Backend::Cuda(*EMULATED), emulated, "emulated");
        }
    }
}

fn agree(case: Case) {
    agree_within([2e-5; 2], case);
}

#[test]
fn full_groups_with_and_without_features() {
    agree(USUAL);
    agree(Case { features: 0, ..USUAL });
}

#[test]
fn padded_groups_down_to_a_single_member() {
    agree(Case { radius: 0.6, ..USUAL });
    agree(Case { radius: 0.25, ..USUAL });
    agree(Case { sizes: [3, 8, 8, 20], ..USUAL });
}

#[test]
fn ties_between_copies_of_a_point() {
    agree(Case { copies: 3, ..USUAL });
}

#[test]
fn any_depth_and_width() {
    agree(Case { widths: &[16, 32], ..USUAL });
    agree(Case { widths: &[5, 33, 9, 20], ..USUAL });
    agree(Case { widths: &[128, 256, 144], features: 64, ..USUAL });
    agree(Case { widths: &[20, 64, 80, 192, 128], radius: 0.6, ..USUAL });
}

#[test]
fn groups_larger_than_a_tile_and_batches_of_many_tasks() {
    agree(Case { sizes: [2, 900, 1, 900], ..USUAL });
    agree(Case { sizes: [1, 60, 14, 12], ..USUAL });
    agree(Case { sizes: [37, 64, 48, 24], radius: 0.8, widths: &[16, 16, 16], ..USUAL });
}

/// Enough rows for the kernels with wide tiles.
const WIDE: Case = Case { sizes: [8, 80, 64, 64], widths: &[80, 128, 112], ..USUAL };

#[test]
fn wide_tiles() {
    agree_within([5e-4; 2], WIDE);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs NVRTC"]
fn nvrtc_compiles_every_kernel() {
    for architecture in [75, 80, 90] {
        let (code, name) = (PROGRAM.compile(architecture).unwrap(), b".text.train_wide_layer");
        assert!(code.windows(name.len()).any(|bytes| bytes == name));
    }
}

/// TF32 keeps eleven bits. That changes the odd winner and ReLU, and with it a gradient by far more
/// than its rounding. The emulation holds those to a tighter bound, in `f32`.
#[test]
#[ignore = "needs a GPU"]
fn gpu_kernels_match_the_plain_layers() {
    let device = Device::Cuda(0);
    let _context = Tensor::from(0f32).to(device);
    let gpu = Some(Backend::Cuda(PROGRAM.on(0).unwrap()));
    for case in [
        USUAL,
        WIDE,
        Case { features: 0, radius: 0.6, ..USUAL },
        Case { copies: 3, widths: &[5, 33, 9, 20], ..USUAL },
        Case { sizes: [2, 900, 1, 900], widths: &[128, 256, 144], features: 64, ..USUAL },
    ] {
        for mode in [Mode::Train, Mode::Eval] {
            let [mut found, mut plain] = [gpu, None].map(|on| run(case, mode, on, device).unwrap());
            let what = &format!("{mode:?} {case:?}");
            let is_gradient = |name: &str| name != "output" && !name.contains("running");
            let gradients = [&mut found, &mut plain]
                .map(|results| results.extract_if(.., |name, _| is_gradient(name)).collect());
            // Prediction is in f32, so it has the same winners.
            let [of_values, of_gradients] =
                if mode == Mode::Eval { [2e-5, 3e-3] } else { [3e-3, 0.1] };
            compare(&found, &plain, largest, of_values, what);
            compare(&gradients[0], &gradients[1], |tensor| tensor.norm(), of_gradients, what);
        }
    }
}

#[test]
fn a_mean_far_from_zero_keeps_its_variance() {
    agree_within([3e-4, 8e-4], Case { bias: 50.0, ..USUAL });
}

#[test]
fn a_weight_changed_before_the_backward_pass_is_refused() {
    let store = VarStore::new(Device::Cpu);
    let mlp = shared_mlp(&store, 0, &[16, 16]).unwrap();
    let points = &uniform(&[1, 4, 3], &mut ChaCha8Rng::seed_from_u64(0));
    let members = &Tensor::from_slice(&[0i64, 1, 2, 3]).view([1, 1, 4]);
    let groups = Groups { points, features: None, centres: &points.narrow(1, 0, 1), members };
    let loss = pool(Backend::Cpu, &mlp.layers, &groups, Mode::Train).unwrap().sum(Kind::Float);
    let _ = mlp.layers[1].weight.detach().zero_();
    assert!(loss.f_backward().unwrap_err().to_string().contains("inplace"));
}
