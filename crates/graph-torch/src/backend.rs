use crate::{CustomOperations, Mode, Network, Result, stage, tensor_of, upload};
use graph::{Backend, Engine, Graph, Weights};
use std::sync::{Mutex, PoisonError};
use tch::nn::VarStore;
use tch::{Device, Tensor};

/// Predicts with libtorch, in `f32`: on a GPU, or with custom operations.
#[derive(Clone, Debug)]
pub struct Torch {
    /// Where.
    pub device: Device,
    /// The code of the graph's custom operations, if it has any.
    pub custom: CustomOperations,
}

impl Torch {
    /// With no custom operations.
    pub fn on(device: Device) -> Self {
        Self { device, custom: CustomOperations::default() }
    }
}

impl Backend for Torch {
    fn load(&self, graph: &Graph, weights: &Weights) -> graph::Result<Box<dyn Engine>> {
        let network = Network::new(&VarStore::new(self.device).root(), graph, weights)?;
        // A CPU gains only what a call costs, and loses once a tensor has left its cache.
        let values = if self.device.is_cuda() { 1 << 23 } else { 1 << 20 };
        Ok(Box::new(Loaded {
            network: network.with_custom(self.custom.clone()).into(),
            device: self.device,
            batch: (values / graph.largest()).clamp(1, 64),
        }))
    }
}

#[derive(Debug)]
struct Loaded {
    network: Mutex<Network>,
    device: Device,
    batch: usize,
}

impl Engine for Loaded {
    fn run(&self, inputs: &[f32]) -> graph::Result<Vec<f32>> {
        let network = self.network.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(predict(&network, inputs, self.device)?)
    }

    fn batch(&self) -> usize {
        self.batch
    }
}

fn predict(network: &Network, inputs: &[f32], device: Device) -> Result<Vec<f32>> {
    let graph = network.graph();
    let count = graph.count_inputs(inputs.len())?;
    if count * graph.output_count() == 0 {
        return Ok(Vec::new());
    }
    let _untracked = tch::no_grad_guard();
    let batch = tensor_of(inputs, &[&[count], graph.shape(graph.input())].concat())?;
    let wanted: Vec<_> = graph.outputs().iter().map(|output| output.1).collect();
    let outputs =
        network.run(&upload(&stage(batch, device)?, device)?, Mode::Eval, &[], &wanted)?;
    // As one table, so that a GPU is waited for once.
    let columns = outputs.iter().map(|output| output.f_flatten(1, -1));
    let table = Tensor::f_cat(&columns.collect::<std::result::Result<Vec<_>, _>>()?, 1)?;
    Ok(table.f_view(-1)?.try_into()?)
}
