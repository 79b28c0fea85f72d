//! The steps of a graph, and the buffer that each one writes.

use super::format::Processor;
use super::step::{Step, activation};
use crate::error::at_most;
use crate::{Graph, Node, Operation, Result, Value, Weights};

/// In the buffers of one input: 1 GiB.
pub const MAX_BUFFERED: usize = 1 << 28;

/// Where a value's numbers are.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// `None` is the caller's input.
    pub buffer: Option<usize>,
    pub count: usize,
}

#[derive(Debug)]
pub struct Task {
    pub step: Step,
    pub inputs: Vec<Place>,
    pub buffer: usize,
    pub count: usize,
}

#[derive(Debug)]
pub struct Plan {
    pub tasks: Vec<Task>,
    pub outputs: Vec<Place>,
    /// The most numbers that each buffer holds.
    pub sizes: Vec<usize>,
}

impl Plan {
    pub fn new(graph: &Graph, weights: &Weights, processor: Processor) -> Result<Self> {
        graph.check_weights(weights)?;
        let (nodes, outputs) = (graph.nodes(), graph.outputs().iter().map(|output| output.1));
        let last_uses = graph.last_uses(outputs.clone());
        let mut plan = Self { tasks: Vec::new(), outputs: Vec::new(), sizes: Vec::new() };
        // For each node its buffer, and for each buffer the last node that reads it.
        let (mut buffers, mut busy_until) = (vec![None; nodes.len()], Vec::new());
        let place = |value: Value, buffers: &[_]| Place {
            buffer: buffers[value.index()],
            count: nodes[value.index()].count(),
        };
        let mut next = 1;
        while let Some(node) = nodes.get(next) {
            let (first, followers) = (next, followers(nodes, next, &last_uses));
            let last = first + followers.len();
            next = last + 1;
            let Some(last_use) = last_uses[last] else { continue };
            let inputs: Vec<_> = node.inputs.iter().map(|&input| place(input, &buffers)).collect();
            buffers[last] = match Step::new(graph, node, &followers, weights, processor)? {
                None => inputs[0].buffer,
                Some(step) => {
                    let buffer = plan.free_buffer(node.count(), |at| busy_until[at] < first);
                    busy_until.resize(plan.sizes.len(), 0);
                    plan.tasks.push(Task { step, inputs, buffer, count: node.count() });
                    Some(buffer)
                }
            };
            if let Some(buffer) = buffers[last] {
                busy_until[buffer] = last_use.max(busy_until[buffer]);
            }
        }
        plan.outputs = outputs.map(|value| place(value, &buffers)).collect();
        at_most("numbers at once", plan.buffered() as u128, MAX_BUFFERED as u128)?;
        Ok(plan)
    }

    pub fn buffered(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// The free one that is nearest in size, or a new one.
    fn free_buffer(&mut self, count: usize, is_free: impl Fn(usize) -> bool) -> usize {
        let free = (0..self.sizes.len()).filter(|&at| is_free(at));
        let buffer =
            free.min_by_key(|&at| self.sizes[at].abs_diff(count)).unwrap_or(self.sizes.len());
        self.sizes.resize(self.sizes.len().max(buffer + 1), 0);
        self.sizes[buffer] = self.sizes[buffer].max(count);
        buffer
    }
}

/// The batch norm and the activation right after a linear layer, as far as nothing else reads
/// what lies between them.
fn followers<'a>(nodes: &'a [Node], first: usize, last_uses: &[Option<usize>]) -> Vec<&'a Node> {
    let is_norm: fn(&Node) -> bool = |node| matches!(node.operation, Operation::BatchNorm { .. });
    let mut followers = Vec::new();
    if matches!(nodes[first].operation, Operation::Linear { .. }) {
        for fits in [is_norm, |node| activation(node).is_some()] {
            let last = first + followers.len();
            let only_reader = nodes.get(last + 1).filter(|_| last_uses[last] == Some(last + 1));
            followers.extend(only_reader.filter(|node| fits(node)));
        }
    }
    followers
}
