use super::format::Processor;
use super::plan::{MAX_BUFFERED, Place, Plan, Task};
use super::runs::Buffer;
use super::threads::Threads;
use crate::{Backend, Engine, Graph, Result, Weights};
use fearless_simd::Level;
use std::sync::{Mutex, PoisonError};

/// This machine's processor, on rayon's threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// Large matrix products are in bf16 on a processor where that is quicker, and else in `f32`.
    #[default]
    Cpu,
    /// Everything is in `f32`.
    CpuF32,
}

impl Backend for Device {
    fn load(&self, graph: &Graph, weights: &Weights) -> Result<Box<dyn Engine>> {
        match self {
            Self::Cpu => Processor::fastest().load(graph, weights),
            Self::CpuF32 => Processor::at(Level::new()).load(graph, weights),
        }
    }
}

impl Backend for Processor {
    fn load(&self, graph: &Graph, weights: &Weights) -> Result<Box<dyn Engine>> {
        let plan = Plan::new(graph, weights, *self)?;
        Ok(Box::new(Native {
            graph: graph.clone(),
            plan,
            level: self.level,
            spare: Mutex::default(),
        }))
    }
}

#[derive(Debug)]
struct Native {
    graph: Graph,
    plan: Plan,
    level: Level,
    /// The buffers of runs that have ended.
    spare: Mutex<Vec<Vec<Buffer>>>,
}

impl Engine for Native {
    fn run(&self, inputs: &[f32]) -> Result<Vec<f32>> {
        let (count, width) = (self.graph.count_inputs(inputs.len())?, self.graph.output_count());
        let mut outputs = vec![0.0; count * width];
        let mut runs =
            inputs.chunks(self.graph.nodes()[0].count()).zip(outputs.chunks_mut(width.max(1)));
        // A thread that has a whole input waits for no other. What is left over, they all share.
        let threads = Threads::all();
        let fit = threads.count() * self.plan.buffered() <= MAX_BUFFERED;
        let whole = if fit { count - count % threads.count() } else { 0 };
        let alone = |(input, output)| self.run_one(input, output, Threads::ONE);
        threads.at_most(whole).spread(runs.by_ref().take(whole), alone)?;
        runs.try_for_each(|(input, output)| self.run_one(input, output, threads))?;
        Ok(outputs)
    }

    fn batch(&self) -> usize {
        Threads::all().count() * ((1 << 20) / self.graph.largest()).clamp(1, 16)
    }
}

impl Native {
    fn run_one(&self, input: &[f32], mut output: &mut [f32], threads: Threads) -> Result<()> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut buffers = spare().pop().unwrap_or_default();
        buffers.resize_with(self.plan.sizes.len(), Buffer::default);
        for Task { step, inputs, buffer, count } in &self.plan.tasks {
            let mut written = std::mem::take(&mut buffers[*buffer]);
            let inputs: Vec<_> = inputs.iter().map(|place| read(place, input, &buffers)).collect();
            step.run(self.level, &inputs, written.first(*count), threads)?;
            buffers[*buffer] = written;
        }
        for place in &self.plan.outputs {
            let own = output.split_off_mut(..place.count).unwrap_or_default();
            own.copy_from_slice(read(place, input, &buffers));
        }
        spare().push(buffers);
        Ok(())
    }
}

fn read<'a>(place: &Place, input: &'a [f32], buffers: &'a [Buffer]) -> &'a [f32] {
    &place.buffer.map_or(input, |buffer| buffers[buffer].numbers())[..place.count]
}
