use crate::error::at_most;
use crate::shapes::{self, Inferred};
use crate::{Error, Operation, Parameter, Result, parameters};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MAX_NODES: u128 = 1 << 13;
/// Fifty times PointMapNet's.
const MAX_WEIGHTS: u128 = 1 << 28;
/// In one tensor of one input: 512 MiB.
const MAX_VALUES: u128 = 1 << 27;
/// For one input: three hundred times PointMapNet's.
const MAX_WORK: u128 = 1 << 40;

/// What a node gives. It means something only in its own graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Value(usize);

impl Value {
    /// Its node's place in [`Graph::nodes`].
    pub fn index(self) -> usize {
        self.0
    }
}

/// One operation on the values of earlier nodes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Node {
    /// What it computes.
    #[serde(flatten)]
    pub operation: Operation,
    /// What it takes.
    pub inputs: Vec<Value>,
    #[serde(skip)]
    pub(crate) inferred: Inferred,
    #[serde(skip)]
    parameters: Vec<Parameter>,
}

impl Node {
    /// Of its value.
    pub fn shape(&self) -> &[usize] {
        &self.inferred.shape
    }

    /// How many numbers that holds.
    pub fn count(&self) -> usize {
        self.shape().iter().product()
    }

    /// In PyTorch's order. A pooled MLP has a linear weight and a batch norm's four for each layer.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }
}

/// A network: one input, operations in the order in which they run, and named outputs.
///
/// Shapes and axes are those of one input, and a batch is so many runs side by side. Each node is
/// checked as it is added, whether by a method or from a file, so a graph is always sound.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Stored")]
pub struct Graph {
    nodes: Vec<Node>,
    outputs: Vec<(String, Value)>,
    #[serde(skip)]
    totals: Totals,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Totals {
    parameter_names: BTreeSet<String>,
    weights: u128,
    work: u128,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    nodes: Vec<Node>,
    outputs: Vec<(String, Value)>,
}

impl TryFrom<Stored> for Graph {
    type Error = Error;

    fn try_from(Stored { nodes, outputs }: Stored) -> Result<Self> {
        let mut nodes = nodes.into_iter().peekable();
        let input = nodes.next_if(|node| matches!(node.operation, Operation::Input { .. }));
        let mut graph = match input.map(|node| node.operation) {
            Some(Operation::Input { shape }) => Self::new(&shape)?,
            _ => Self::new(&[])?,
        };
        for node in nodes {
            graph.push(node.operation, &node.inputs)?;
        }
        outputs.iter().try_for_each(|(name, value)| graph.set_output(name, *value))?;
        Ok(graph)
    }
}

impl Graph {
    /// A graph that has only its input, of this shape.
    pub fn new(shape: &[usize]) -> Result<Self> {
        let mut graph = Self { nodes: Vec::new(), outputs: Vec::new(), totals: Totals::default() };
        graph.push(Operation::Input { shape: shape.into() }, &[])?;
        Ok(graph)
    }

    /// The input's value.
    pub fn input(&self) -> Value {
        Value(0)
    }

    /// A value's shape, which is empty only if it is from another graph.
    pub fn shape(&self, value: Value) -> &[usize] {
        self.nodes.get(value.0).map_or_default(Node::shape)
    }

    /// The size of a value's last axis.
    pub fn width(&self, value: Value) -> usize {
        self.shape(value).last().copied().unwrap_or(0)
    }

    /// The input first.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// In the order in which they were set.
    pub fn outputs(&self) -> &[(String, Value)] {
        &self.outputs
    }

    /// The output of this name.
    pub fn output(&self, name: &str) -> Result<Value> {
        let output = self.outputs.iter().find(|output| output.0 == name);
        output.map(|output| output.1).ok_or_else(|| Error::NoOutput(name.into()))
    }

    /// Makes a value one of the outputs.
    pub fn set_output(&mut self, name: &str, value: Value) -> Result<()> {
        let is_numbers = self.nodes.get(value.0).is_some_and(|node| node.inferred.among.is_none());
        if !is_numbers || !is_plain(name) || self.output(name).is_ok() {
            return Err(Error::Output(name.into()));
        }
        at_most("outputs", self.outputs.len() as u128 + 1, 64)?;
        let numbers = self.output_count() + self.nodes[value.0].count();
        at_most("numbers in its outputs", numbers as u128, MAX_VALUES)?;
        self.outputs.push((name.into(), value));
        Ok(())
    }

    /// How many numbers all outputs of one input hold.
    pub fn output_count(&self) -> usize {
        self.outputs.iter().map(|output| self.nodes[output.1.0].count()).sum()
    }

    /// How many inputs some numbers are.
    pub fn count_inputs(&self, numbers: usize) -> Result<usize> {
        let input = &self.nodes[0];
        let refusal = || Error::Input { found: numbers, shape: input.shape().into() };
        numbers.is_multiple_of(input.count()).then(|| numbers / input.count()).ok_or_else(refusal)
    }

    /// How many numbers the largest tensor of one input holds.
    pub fn largest(&self) -> usize {
        self.nodes.iter().map(|node| node.inferred.largest as usize).max().unwrap_or(1)
    }

    /// Refuses so many inputs at once as would make a tensor too large.
    pub fn check_batch(&self, inputs: usize) -> Result<()> {
        at_most("numbers in one tensor", self.largest() as u128 * inputs as u128, MAX_VALUES)
    }

    /// All of its nodes'.
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.nodes.iter().flat_map(Node::parameters)
    }

    /// Whether it has an operation that only its author's program can run.
    pub fn has_custom(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.operation, Operation::Custom { .. }))
    }

    /// For each node, the last one that `wanted` needs it for: past the end for those themselves,
    /// and `None` if it need not run.
    pub fn last_uses(&self, wanted: impl IntoIterator<Item = Value>) -> Vec<Option<usize>> {
        let mut uses = vec![None; self.nodes.len()];
        for value in wanted.into_iter().filter(|value| value.0 < self.nodes.len()) {
            uses[value.0] = Some(self.nodes.len());
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if uses[at].is_some() {
                node.inputs.iter().for_each(|input| _ = uses[input.0].get_or_insert(at));
            }
        }
        uses
    }

    /// Adds a node. The graph is unchanged if it is refused.
    pub fn push(&mut self, operation: Operation, inputs: &[Value]) -> Result<Value> {
        let at = self.nodes.len();
        at_most("nodes", at as u128 + 1, MAX_NODES)?;
        at_most("inputs of one node", inputs.len() as u128, 1024)?;
        let refuse = |problem: &str| Error::Node {
            node: at,
            operation: operation.kind(),
            shapes: inputs.iter().take(8).map(|&input| self.shape(input).into()).collect(),
            problem: problem.into(),
        };
        let earlier: Option<Vec<_>> =
            inputs.iter().map(|input| Some(&self.nodes.get(input.0)?.inferred)).collect();
        let earlier = earlier.ok_or_else(|| refuse("it must take earlier nodes of its graph"))?;
        if at > 0 && matches!(operation, Operation::Input { .. }) {
            return Err(refuse("a graph has one input"));
        } else if !operation.name().is_none_or(is_plain) {
            return Err(refuse("a name is words of ASCII letters, digits and `_`, joined by dots"));
        }
        let inferred = shapes::infer(&operation, &earlier).map_err(refuse)?;
        at_most("numbers in one tensor", inferred.largest, MAX_VALUES)?;

        let parameters = parameters::of(&operation, &earlier);
        let Totals { parameter_names, weights, work } = &self.totals;
        if let Some(taken) = parameters.iter().find(|new| parameter_names.contains(&new.name)) {
            return Err(refuse(&format!("there is a tensor `{}` already", taken.name)));
        }
        let weights =
            weights + parameters.iter().map(|new| shapes::count(&new.shape)).sum::<u128>();
        at_most("weights", weights, MAX_WEIGHTS)?;
        at_most("multiplications", work + inferred.work, MAX_WORK)?;

        self.totals.weights = weights;
        self.totals.work += inferred.work;
        self.totals.parameter_names.extend(parameters.iter().map(|new| new.name.clone()));
        self.nodes.push(Node { operation, inputs: inputs.into(), inferred, parameters });
        Ok(Value(at))
    }
}

fn is_plain(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    name.len() <= 200 && name.split('.').all(is_word)
}
