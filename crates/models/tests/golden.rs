//! The native engine's scores beside those of independent PyTorch versions of the networks, through
//! the files that `benches/golden.py` writes.

use graph::native::Processor;
use models::{Model, ModelConfig};
use ndarray::{ArrayD, Axis};
use safetensors::SafeTensors;
use std::fs;

#[test]
fn every_network_matches_pytorch_on_every_processor() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden")).unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 7);
    for (path, processor) in
        files.iter().flat_map(|f| Processor::all().into_iter().map(move |p| (f, p)))
    {
        let bytes = fs::read(path).unwrap();
        let metadata = SafeTensors::read_metadata(&bytes).unwrap().1.metadata().clone().unwrap();
        let config: ModelConfig = serde_json::from_str(&metadata["config"]).unwrap();
        let golden = SafeTensors::deserialize(&bytes).unwrap();
        let array = |name: &str| {
            let view = golden.tensor(name).unwrap();
            ArrayD::<f32>::from_shape_vec(view.shape(), bytemuck::pod_collect_to_vec(view.data()))
                .unwrap()
        };

        let mut model =
            Model::new(config, ["a", "b", "c"].map(String::from).into(), 0, processor).unwrap();
        let weights =
            model.weights().keys().map(|name| (name.clone(), array(&format!("before.{name}"))));
        model.set_weights(weights.collect()).unwrap();
        let found = model.predict_all(array("clips").as_slice().unwrap(), 1).unwrap();
        let powers = array("eval_scores").exp();
        assert_eq!(found.len(), powers.len_of(Axis(0)));
        for (found, powers) in found.iter().zip(powers.outer_iter()) {
            let error = (&powers / powers.sum() - ndarray::aview1(&found.scores)).abs().sum();
            let most = if processor.rounds() { 0.05 } else { 1e-5 };
            assert!(error < most, "{path:?} is off by {error} on {processor:?}");
        }
    }
}
