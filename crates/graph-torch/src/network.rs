use crate::operations::{Context, compute};
use crate::tensors::signed;
use crate::{CustomOperations, Error, Mode, Result, Tensors, restore, tensor_of};
use graph::{Graph, Node, Operation, Parameter, Value, Weights};
use tch::nn::Path;
use tch::{Kind, Tensor};

/// A graph with its weights as tch variables. Its tensors have the batch as their first axis.
#[derive(Debug)]
pub struct Network {
    graph: Graph,
    /// Each node's parameters, or its constant.
    own: Vec<Vec<Tensor>>,
    custom: CustomOperations,
    known_finite: bool,
}

impl Network {
    /// Creates the graph's parameters under `path`, with these values.
    pub fn new(path: &Path, graph: &Graph, weights: &Weights) -> Result<Self> {
        // tch panics on a device that is not there, so that is tried first.
        let _ = Tensor::f_zeros([1], (Kind::Float, path.device()))?;
        let own = |node: &Node| match &node.operation {
            Operation::Constant { shape, values } => {
                Ok(vec![tensor_of(values, shape)?.f_to_device(path.device())?])
            }
            _ => node.parameters().iter().map(|own| variable(path, node, own)).collect(),
        };
        let own = graph.nodes().iter().map(own).collect::<Result<_>>()?;
        let network =
            Self { graph: graph.clone(), own, custom: Default::default(), known_finite: false };
        restore(&network.tensors(), weights).map(|()| network)
    }

    /// Gives it the code of its custom operations.
    pub fn with_custom(self, custom: CustomOperations) -> Self {
        Self { custom, ..self }
    }

    /// Leaves it to the caller to refuse non-finite points, so that a GPU is never waited for.
    pub fn known_finite(self) -> Self {
        Self { known_finite: true, ..self }
    }

    /// What it runs.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The weights and running statistics. They share memory with the network.
    pub fn tensors(&self) -> Tensors {
        self.tensors_where(|_, _| true)
    }

    /// Those of its tensors that the gradient of one output reaches.
    pub fn parameters(&self, output: Value) -> Tensors {
        let uses = self.graph.last_uses([output]);
        self.tensors_where(|node, parameter| uses[node].is_some() && parameter.is_trained())
    }

    fn tensors_where(&self, wanted: impl Fn(usize, &Parameter) -> bool) -> Tensors {
        let mut tensors = Tensors::new();
        for (at, (node, own)) in self.graph.nodes().iter().zip(&self.own).enumerate() {
            let own = node.parameters().iter().zip(own).filter(|own| wanted(at, own.0));
            tensors.extend(own.map(|(own, tensor)| (own.name.clone(), tensor.shallow_clone())));
        }
        tensors
    }

    /// The graph's last output, with no dropout.
    pub fn forward(&self, input: &Tensor, mode: Mode) -> Result<Tensor> {
        let last = self.graph.outputs().last().ok_or(graph::Error::NoOutput(String::new()))?;
        Ok(self.run(input, mode, &[], &[last.1])?.remove(0))
    }

    /// The `wanted` values. `masks` are factors for the graph's dropout nodes, in their order.
    pub fn run(
        &self,
        input: &Tensor,
        mode: Mode,
        masks: &[Tensor],
        wanted: &[Value],
    ) -> Result<Vec<Tensor>> {
        let (nodes, mut masks) = (self.graph.nodes(), masks.iter());
        let batch = input.size().first().copied().unwrap_or(0).max(1);
        let Self { custom, known_finite, .. } = self;
        let context = Context { input, batch, mode, custom, known_finite: *known_finite };
        let last_uses = self.graph.last_uses(wanted.iter().copied());
        let mut values: Vec<Option<Tensor>> = Vec::with_capacity(nodes.len());
        for (at, (node, own)) in nodes.iter().zip(&self.own).enumerate() {
            let mask = (node.operation == Operation::Dropout).then(|| masks.next()).flatten();
            if last_uses[at].is_none() {
                values.push(None);
                continue;
            }
            let mut inputs = Vec::new();
            for input in &node.inputs {
                inputs.extend(values[input.index()].as_ref().map(Tensor::shallow_clone));
            }
            // Or a prediction would hold every value until its end.
            for input in node.inputs.iter().filter(|input| last_uses[input.index()] == Some(at)) {
                values[input.index()] = None;
            }
            let value = compute(&context, node, &inputs, own)?;
            if matches!(node.operation, Operation::Input { .. } | Operation::Custom { .. }) {
                check_shape(node, batch, &value)?;
            }
            values.push(Some(mask.iter().try_fold(value, |value, mask| value.f_mul(mask))?));
        }
        let found = |value: &Value| values.get(value.index())?.as_ref().map(Tensor::shallow_clone);
        let found: Option<_> = wanted.iter().map(found).collect();
        Ok(found.ok_or(graph::Error::NoOutput(format!("{wanted:?}")))?)
    }
}

fn variable(path: &Path, node: &Node, parameter: &Parameter) -> Result<Tensor> {
    // A variable's own name may hold no dot.
    let (folders, name) = parameter.name.rsplit_once('.').unwrap_or(("", &parameter.name));
    let path = folders.split_terminator('.').fold(path.clone(), |path, folder| path / folder);
    let shape = signed(&parameter.shape);
    let mut variable = match parameter.is_trained() {
        true => path.f_zeros(name, &shape)?,
        false => path.f_zeros_no_train(name, &shape)?,
    };
    if matches!(node.operation, Operation::PooledMlp { .. }) && shape.len() == 2 {
        // Stored transposed, which is how the fused operation reads it on every call.
        let by_columns = variable.f_detach()?.f_t_()?.f_contiguous()?.f_t_()?;
        variable.f_set_data(&by_columns)?;
    }
    Ok(variable)
}

fn check_shape(node: &Node, batch: i64, value: &Tensor) -> Result<()> {
    let expected = [vec![batch], signed(node.shape())].concat();
    if value.size() == expected {
        return Ok(());
    }
    let role = match &node.operation {
        Operation::Custom { name, .. } => format!("the result of `{name}`"),
        _ => "the input".into(),
    };
    Err(Error::Shape { role, expected: format!("{expected:?}"), found: value.size() })
}
