//! The named tensors of a graph, and how they start.

use crate::shapes::Inferred;
use crate::{Error, Graph, Operation, Pooled, Result};
use ndarray::ArrayD;
use rand_mt::Mt;
use std::collections::BTreeMap;

/// Tensors by name.
pub type Weights = BTreeMap<String, ArrayD<f32>>;

/// A tensor that a node needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its node's name, and then PyTorch's for it.
    pub name: String,
    /// A linear layer's weight is `[outputs, inputs]`.
    pub shape: Vec<usize>,
    /// What it is for.
    pub role: Role,
}

/// What a [`Parameter`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A weight or bias of a layer with so many inputs, which starts small and random.
    Layer(usize),
    /// A norm's factor.
    Scale,
    /// What a norm adds.
    Shift,
    /// A batch norm's running mean.
    Mean,
    /// A batch norm's running variance.
    Variance,
}

impl Parameter {
    /// Whether training changes it by its gradient.
    pub fn is_trained(&self) -> bool {
        !matches!(self.role, Role::Mean | Role::Variance)
    }
}

pub(crate) fn of(operation: &Operation, inputs: &[&Inferred]) -> Vec<Parameter> {
    let width = |input: &Inferred| input.shape[input.shape.len() - 1];
    match operation {
        Operation::Learned { name, shape } => {
            let role = Role::Layer(shape[shape.len() - 1]);
            vec![Parameter { name: name.clone(), shape: shape.clone(), role }]
        }
        Operation::Linear { name, outputs, bias } => {
            linear(name, width(inputs[0]), *outputs).take(1 + usize::from(*bias)).collect()
        }
        Operation::BatchNorm { name } => norm(name, width(inputs[0])).collect(),
        Operation::LayerNorm { name } => norm(name, width(inputs[0])).take(2).collect(),
        Operation::PooledMlp { name, widths } => {
            let features = Pooled::of(inputs).and_then(|inputs| inputs.features).map_or(0, width);
            let inputs = [3 + features].into_iter().chain(widths.iter().copied());
            let layer = |(number, (inputs, &outputs))| {
                let weight = linear(&format!("{name}.{number}.linear"), inputs, outputs).take(1);
                weight.chain(norm(&format!("{name}.{number}.norm"), outputs))
            };
            inputs.zip(widths).enumerate().flat_map(layer).collect()
        }
        _ => Vec::new(),
    }
}

fn linear(name: &str, inputs: usize, outputs: usize) -> std::array::IntoIter<Parameter, 2> {
    let part = |(part, shape)| Parameter {
        name: format!("{name}.{part}"),
        shape,
        role: Role::Layer(inputs),
    };
    [("weight", vec![outputs, inputs]), ("bias", vec![outputs])].map(part).into_iter()
}

fn norm(name: &str, channels: usize) -> std::array::IntoIter<Parameter, 4> {
    let parts = [
        ("weight", Role::Scale),
        ("bias", Role::Shift),
        ("running_mean", Role::Mean),
        ("running_var", Role::Variance),
    ];
    let part =
        |(part, role)| Parameter { name: format!("{name}.{part}"), shape: vec![channels], role };
    parts.map(part).into_iter()
}

impl Graph {
    /// Untrained weights: those that PyTorch's layers start with after `torch.manual_seed(seed)`.
    pub fn first_weights(&self, seed: u64) -> Weights {
        let mut generator = Mt::new(seed as u32);
        let mut first = |role| match role {
            Role::Layer(inputs) => {
                let bound = (inputs as f64).sqrt().recip() as f32;
                let share = (generator.next_u32() & 0xff_ffff) as f32 / (1 << 24) as f32;
                share.mul_add(2.0 * bound, -bound)
            }
            Role::Scale | Role::Variance => 1.0,
            Role::Shift | Role::Mean => 0.0,
        };
        let tensor = |Parameter { name, shape, role }: &Parameter| {
            (name.clone(), ArrayD::from_shape_simple_fn(&shape[..], || first(*role)))
        };
        self.parameters().map(tensor).collect()
    }

    /// Refuses weights that are not exactly its own, finite and of their shapes.
    pub fn check_weights(&self, weights: &Weights) -> Result<()> {
        check_tensors(weights, self.parameters().map(|own| (&*own.name, own.shape.clone())))?;
        let mut variances = self.parameters().filter(|own| own.role == Role::Variance);
        let negative = variances.find(|own| weights[&own.name].iter().any(|&value| value < 0.0));
        negative.map_or(Ok(()), |own| refuse(&own.name, "is negative"))
    }
}

/// Refuses tensors that are not finite, or not exactly those of these names and shapes.
pub fn check_tensors<'a>(
    tensors: &Weights,
    expected: impl IntoIterator<Item = (&'a str, Vec<usize>)>,
) -> Result<()> {
    let expected: BTreeMap<_, _> = expected.into_iter().collect();
    if let Some(extra) = tensors.keys().find(|name| !expected.contains_key(name.as_str())) {
        return refuse(extra, "does not belong to this model");
    }
    expected.into_iter().try_for_each(|(name, shape)| match tensors.get(name) {
        None => refuse(name, "is missing"),
        Some(found) if found.shape() != shape => {
            refuse(name, &format!("is {:?}, not {shape:?}", found.shape()))
        }
        Some(found) if !found.fold(true, |all, value| all & value.is_finite()) => {
            refuse(name, "is not finite")
        }
        Some(_) => Ok(()),
    })
}

fn refuse(name: &str, problem: &str) -> Result<()> {
    Err(Error::Weight { name: name.into(), problem: problem.into() })
}
