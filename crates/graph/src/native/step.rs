//! A node, made ready to run.

use super::activation::Activation;
use super::arithmetic::{self, Along, Broadcast};
use super::format::Processor;
use super::layers::{self, Affine, LayerNorm, Linear};
use super::layout::{self, Slice};
use super::points::{self, Group};
use super::pooled::PooledMlp;
use super::product::Packed;
use super::runs::LANES;
use super::threads::Threads;
use crate::{Error, Graph, Node, Operation, Pooled, Reduction, Result, Weights};
use fearless_simd::Level;
use ndarray::ArrayD;

#[derive(Debug)]
pub enum Step {
    Constant(Vec<f32>),
    Slice(Slice),
    Concat { outer: usize },
    Transpose([Along; 2]),
    Linear(Linear),
    BatchNorm(Affine),
    LayerNorm(LayerNorm),
    Activation(Activation),
    Softmax(Along),
    Add(Broadcast),
    Subtract(Broadcast),
    Multiply(Broadcast),
    MatMul([usize; 3]),
    Reduce(Reduction, Along),
    Sample { points: usize },
    Group(Group),
    Gather(Along),
    PooledMlp(Box<PooledMlp>),
}

fn tensors<'a>(node: &Node, weights: &'a Weights) -> Vec<&'a ArrayD<f32>> {
    node.parameters().iter().map(|parameter| &weights[&parameter.name]).collect()
}

pub fn activation(node: &Node) -> Option<Activation> {
    match node.operation {
        Operation::Relu => Some(Activation::Relu),
        Operation::Gelu => Some(Activation::Gelu),
        Operation::Abs => Some(Activation::Abs),
        _ => None,
    }
}

impl Step {
    /// `None` for a node that leaves the numbers as they are. A linear layer also does the work of
    /// its `followers`: a batch norm, an activation, or both.
    pub fn new(
        graph: &Graph,
        node: &Node,
        followers: &[&Node],
        weights: &Weights,
        processor: Processor,
    ) -> Result<Option<Self>> {
        let shapes: Vec<_> = node.inputs.iter().map(|&input| graph.shape(input)).collect();
        let own = tensors(node, weights);
        let flat = |at: usize| own[at].iter().copied().collect();
        let rows = |at: usize| Along::new(shapes[at], shapes[at].len() - 2);
        let broadcast = || Broadcast::new([shapes[0], shapes[1]]);
        Ok(Some(match node.operation {
            Operation::Input { .. } | Operation::Reshape { .. } | Operation::Dropout => {
                return Ok(None);
            }
            Operation::Custom { ref name, .. } => return Err(Error::Custom(name.clone())),
            Operation::Constant { ref values, .. } => Self::Constant(values.clone()),
            Operation::Learned { .. } => Self::Constant(flat(0)),
            Operation::Slice { axis, start, length, step } => Self::Slice(Slice {
                from: Along::new(shapes[0], axis),
                start: start.into(),
                length,
                step,
            }),
            Operation::Concat { axis } => {
                Self::Concat { outer: shapes[0][..axis].iter().product() }
            }
            Operation::Transpose { axes: [a, b] } => {
                Self::Transpose([a.min(b), a.max(b)].map(|axis| Along::new(shapes[0], axis)))
            }
            Operation::Linear { outputs, .. } => {
                let norm = followers.iter().find(|node| activation(node).is_none());
                let (weight, bias) =
                    layers::folded(&own, norm.map(|n| Affine::new(&tensors(n, weights))));
                // Rounding gains nothing in a classifier or on coordinates, and does most harm there.
                let is_small = node.count() == outputs || weight.ncols() < LANES;
                let processor = if is_small { Processor::at(processor.level) } else { processor };
                Self::Linear(Linear {
                    packed: Packed::new(processor, weight.view(), &bias),
                    activation: followers.last().and_then(|node| activation(node)),
                })
            }
            Operation::BatchNorm { .. } => Self::BatchNorm(Affine::new(&own)),
            Operation::LayerNorm { .. } => {
                Self::LayerNorm(LayerNorm { scale: flat(0), shift: flat(1) })
            }
            Operation::Relu | Operation::Gelu | Operation::Abs => {
                return Ok(activation(node).map(Self::Activation));
            }
            Operation::Softmax { axis } => Self::Softmax(Along::new(shapes[0], axis)),
            Operation::Add => Self::Add(broadcast()),
            Operation::Subtract => Self::Subtract(broadcast()),
            Operation::Multiply => Self::Multiply(broadcast()),
            Operation::MatMul => Self::MatMul([rows(0).size, rows(1).size, rows(1).inner]),
            Operation::Reduce { reduction, axis } => {
                Self::Reduce(reduction, Along::new(shapes[0], axis))
            }
            Operation::Sample { .. } => Self::Sample { points: rows(0).size },
            Operation::Group { grouping, radius, neighbours } => {
                Self::Group(Group { grouping, radius, points: rows(0).size, neighbours })
            }
            Operation::Gather => Self::Gather(rows(0)),
            Operation::PooledMlp { .. } => {
                Self::PooledMlp(PooledMlp::new(processor, pooled(&shapes), &own).into())
            }
        }))
    }

    /// Indices are `u32` in the place of `f32`.
    pub fn run(
        &self,
        level: Level,
        inputs: &[&[f32]],
        output: &mut [f32],
        threads: Threads,
    ) -> Result<()> {
        let both = || [inputs[0], inputs[1]];
        match self {
            Self::Constant(values) => output.copy_from_slice(values),
            Self::Slice(slice) => slice.run(inputs[0], output),
            Self::Concat { outer } => layout::concat(*outer, inputs, output),
            Self::Transpose(axes) => layout::transpose(*axes, inputs[0], output),
            Self::Linear(linear) => linear.run(inputs[0], output, threads)?,
            Self::BatchNorm(affine) => affine.run(inputs[0], output),
            Self::LayerNorm(norm) => norm.run(level, inputs[0], output),
            Self::Activation(activation) => {
                output.copy_from_slice(inputs[0]);
                activation.apply(level, output);
            }
            Self::Softmax(along) => arithmetic::softmax(level, *along, inputs[0], output),
            Self::Add(axes) => axes.combine(both(), output, |a, b| a + b),
            Self::Subtract(axes) => axes.combine(both(), output, |a, b| a - b),
            Self::Multiply(axes) => axes.combine(both(), output, |a, b| a * b),
            Self::MatMul(sizes) => layers::mat_mul(level, *sizes, both(), output, threads)?,
            Self::Reduce(reduction, along) => {
                arithmetic::reduce(*reduction, *along, inputs[0], output)
            }
            Self::Sample { points } => {
                let picks = bytemuck::cast_slice_mut(output);
                points::sample(*points, inputs[0].as_chunks().0, picks, threads)?;
            }
            Self::Group(group) => {
                let members = bytemuck::cast_slice_mut(output);
                group.run(both().map(|points| points.as_chunks().0), members, threads)?;
            }
            Self::Gather(rows) => {
                layout::gather(*rows, inputs[0], bytemuck::cast_slice(inputs[1]), output)
            }
            Self::PooledMlp(mlp) => mlp.run(pooled(inputs), output, threads)?,
        }
        Ok(())
    }
}

fn pooled<T: Copy>(inputs: &[T]) -> Pooled<T> {
    Pooled::of(inputs).expect("the graph has checked them")
}
