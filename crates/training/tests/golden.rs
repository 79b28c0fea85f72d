//! Compares the models with independent PyTorch versions, through the files that
//! `benches/golden.py` writes.

use graph_torch::{Mode, Network, weights_of};
use models::{ModelConfig, NetworkConfig, outputs};
use safetensors::SafeTensors;
use std::collections::HashMap;
use tch::nn::VarStore;
use tch::{Device, Tensor};

fn assert_close(name: &str, found: &Tensor, expected: &Tensor) {
    assert_eq!(found.size(), expected.size(), "{name}");
    let error = (found - expected).abs().max().double_value(&[]);
    let size = expected.abs().max().double_value(&[]);
    // A bias in front of a batch norm has a gradient of zero, but for rounding.
    assert!(error <= 2e-4 * size + 5e-6, "{name} is off by {error} of {size}");
}

fn matches_pytorch(name: &str) {
    let path = format!("{}/../models/tests/golden/{name}.safetensors", env!("CARGO_MANIFEST_DIR"));
    let (_, metadata) = SafeTensors::read_metadata(&std::fs::read(&path).unwrap()).unwrap();
    let config: ModelConfig =
        serde_json::from_str(&metadata.metadata().as_ref().unwrap()["config"]).unwrap();
    let mut golden: HashMap<_, _> = Tensor::read_safetensors(&path).unwrap().into_iter().collect();
    let mut take = |name: &str| golden.remove(name).unwrap_or_else(|| panic!("no {name}"));

    let graph = config.graph(3).unwrap();
    let before =
        graph.parameters().map(|own| (own.name.clone(), take(&format!("before.{}", own.name))));
    let weights = weights_of(&before.collect()).unwrap();
    let model = Network::new(&VarStore::new(Device::Cpu).root(), &graph, &weights).unwrap();
    let (clips, logits) = (take("clips"), graph.output(outputs::LOGITS).unwrap());
    let forward = |mode| {
        let logits = model.run(&clips, mode, &[], &[logits]).unwrap().remove(0);
        let NetworkConfig::BodyMap(network) = &config.network else { return logits };
        logits.select(1, 0).lerp(&logits.select(1, 1), network.points_share as f64 / 100.0)
    };

    assert_close("eval", &forward(Mode::Eval), &take("eval_scores"));
    let scores = forward(Mode::Train);
    assert_close("train", &scores, &take("train_scores"));
    scores.cross_entropy_for_logits(&take("labels")).backward();
    for (name, tensor) in model.tensors() {
        match tensor.requires_grad() {
            true => assert_close(&name, &tensor.grad(), &take(&format!("gradient.{name}"))),
            false => assert_close(&name, &tensor, &take(&format!("after.{name}"))),
        }
    }
    assert_eq!(golden.keys().next(), None, "PyTorch has a tensor that the model lacks");
}

#[test]
fn pointmapnet() {
    matches_pytorch("pointmapnet");
}

#[test]
fn pointmapnet_with_plain_sum_pooling_and_ball_query() {
    matches_pytorch("pointmapnet-ablated");
}

#[test]
fn pointmap_lite() {
    matches_pytorch("pointmap-lite");
}

#[test]
fn bodymap() {
    matches_pytorch("bodymap");
}

#[test]
fn sfcnet() {
    matches_pytorch("sfcnet");
}

#[test]
fn sfcnet_with_concatenation() {
    matches_pytorch("sfcnet-concat");
}

#[test]
fn three_dv() {
    matches_pytorch("3dv");
}
