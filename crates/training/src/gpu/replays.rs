//! A pass is hundreds of short kernels, and a GPU runs them faster than a CPU can queue them. So
//! it is recorded once for each size of shard, and then replayed with one call.

use super::shim::{Graph, Pool, pointact_has_graphs};
use crate::Result;
use std::collections::HashMap;
use tch::{Device, Tensor};

#[derive(Default)]
pub struct Replays {
    /// By the length of the first input. A size has `None` once it has been run plainly.
    sizes: HashMap<i64, Option<Recording>>,
    pool: Pool,
}

struct Recording {
    graph: Graph,
    /// Where the graph reads its inputs.
    inputs: Vec<Tensor>,
}

impl Replays {
    /// Has the effect of `work` on `inputs`. That must be the same work every time, and may change
    /// only tensors that outlive this, in place.
    pub fn run(
        &mut self,
        inputs: Vec<Tensor>,
        work: impl Fn(&[Tensor]) -> Result<()>,
    ) -> Result<()> {
        let (Device::Cuda(gpu), true) = (inputs[0].device(), pointact_has_graphs()) else {
            return work(&inputs);
        };
        let size = inputs[0].size()[0];
        match self.sizes.get_mut(&size) {
            // The first pass of a size loads kernels and libraries, which cannot be recorded.
            None => {
                // A smaller shard fits into a larger one's memory, but not the other way round.
                if self.sizes.keys().all(|&known| known < size) {
                    self.sizes.values_mut().for_each(|recording| *recording = None);
                    self.pool = Pool::default();
                }
                self.sizes.insert(size, None);
                work(&inputs)
            }
            Some(Some(recording)) => {
                for (place, input) in recording.inputs.iter_mut().zip(&inputs) {
                    place.f_copy_(input)?;
                }
                recording.graph.replay()
            }
            Some(slot) => {
                let graph = Graph::record(gpu, &mut self.pool, || work(&inputs))?;
                slot.insert(Recording { graph, inputs }).graph.replay()
            }
        }
    }
}
