//! A method for each operation. `name` starts the names of its parameters.

use crate::{Graph, Grouping, Operation, Reduction, Result, Value};
use std::ops::Range;

/// Points in groups, each around a centre.
#[derive(Clone, Copy, Debug)]
pub struct Groups {
    /// `[.., points, 3]`.
    pub points: Value,
    /// `[.., groups, 3]`.
    pub centres: Value,
    /// Indices of the points, as `[.., groups, neighbours]`.
    pub members: Value,
}

/// # Values and their layout
impl Graph {
    /// Fixed values, row by row.
    pub fn constant(&mut self, shape: &[usize], values: Vec<f32>) -> Result<Value> {
        self.push(Operation::Constant { shape: shape.into(), values }, &[])
    }

    /// Trained values, such as an embedding of positions.
    pub fn learned(&mut self, name: &str, shape: &[usize]) -> Result<Value> {
        self.push(Operation::Learned { name: name.into(), shape: shape.into() }, &[])
    }

    /// Some places along an axis. Those outside it hold zeros, so this also pads and shifts.
    pub fn slice(&mut self, value: Value, axis: usize, places: Range<i32>) -> Result<Value> {
        self.slice_by(value, axis, places, 1)
    }

    /// Every `step`th place of a [`slice`](Self::slice).
    pub fn slice_by(
        &mut self,
        value: Value,
        axis: usize,
        places: Range<i32>,
        step: usize,
    ) -> Result<Value> {
        let (start, length) = (places.start, places.len().div_ceil(step.max(1)));
        self.push(Operation::Slice { axis, start, length, step }, &[value])
    }

    /// The same numbers in the same order.
    pub fn reshape(&mut self, value: Value, shape: &[usize]) -> Result<Value> {
        self.push(Operation::Reshape { shape: shape.into() }, &[value])
    }

    /// Joins values along an axis.
    pub fn concat(&mut self, values: &[Value], axis: usize) -> Result<Value> {
        self.push(Operation::Concat { axis }, values)
    }

    /// Joins values of one shape along a new first axis.
    pub fn stack(&mut self, values: &[Value]) -> Result<Value> {
        let joined = self.concat(values, 0)?;
        self.reshape(joined, &[&[values.len()], self.shape(values[0])].concat())
    }

    /// Swaps two axes.
    pub fn transpose(&mut self, value: Value, axes: [usize; 2]) -> Result<Value> {
        self.push(Operation::Transpose { axes }, &[value])
    }
}

/// # Layers, which work along the last axis
impl Graph {
    /// With a bias.
    pub fn linear(&mut self, name: &str, value: Value, outputs: usize) -> Result<Value> {
        self.push(Operation::Linear { name: name.into(), outputs, bias: true }, &[value])
    }

    /// With no bias.
    pub fn project(&mut self, name: &str, value: Value, outputs: usize) -> Result<Value> {
        self.push(Operation::Linear { name: name.into(), outputs, bias: false }, &[value])
    }

    /// In training, its statistics are over the batch and all other axes.
    pub fn batch_norm(&mut self, name: &str, value: Value) -> Result<Value> {
        self.push(Operation::BatchNorm { name: name.into() }, &[value])
    }

    /// With a trained scale and shift.
    pub fn layer_norm(&mut self, name: &str, value: Value) -> Result<Value> {
        self.push(Operation::LayerNorm { name: name.into() }, &[value])
    }

    /// `name.linear`, `name.norm` and a ReLU. A bias would only be subtracted again by the norm.
    pub fn dense(&mut self, name: &str, value: Value, outputs: usize) -> Result<Value> {
        let linear = self.project(&format!("{name}.linear"), value, outputs)?;
        let normed = self.batch_norm(&format!("{name}.norm"), linear)?;
        self.relu(normed)
    }
}

/// # Arithmetic
/// Two values need as many axes. One of size 1 is repeated to fit the other side.
impl Graph {
    /// Zero in place of what is negative.
    pub fn relu(&mut self, value: Value) -> Result<Value> {
        self.push(Operation::Relu, &[value])
    }

    /// The exact one, by the error function.
    pub fn gelu(&mut self, value: Value) -> Result<Value> {
        self.push(Operation::Gelu, &[value])
    }

    /// Each number without its sign.
    pub fn abs(&mut self, value: Value) -> Result<Value> {
        self.push(Operation::Abs, &[value])
    }

    /// A place where training drops numbers, at its own rate. Prediction leaves them alone.
    pub fn dropout(&mut self, value: Value) -> Result<Value> {
        self.push(Operation::Dropout, &[value])
    }

    /// Shares that add up to 1 along an axis.
    pub fn softmax(&mut self, value: Value, axis: usize) -> Result<Value> {
        self.push(Operation::Softmax { axis }, &[value])
    }

    /// `left + right`.
    pub fn add(&mut self, left: Value, right: Value) -> Result<Value> {
        self.push(Operation::Add, &[left, right])
    }

    /// `left - right`.
    pub fn subtract(&mut self, left: Value, right: Value) -> Result<Value> {
        self.push(Operation::Subtract, &[left, right])
    }

    /// `left * right`, number by number.
    pub fn multiply(&mut self, left: Value, right: Value) -> Result<Value> {
        self.push(Operation::Multiply, &[left, right])
    }

    /// Times a fixed factor.
    pub fn scale(&mut self, value: Value, factor: f32) -> Result<Value> {
        let factor = self.constant(&vec![1; self.shape(value).len()], vec![factor])?;
        self.multiply(value, factor)
    }

    /// The matrix products of `[.., m, k]` and `[.., k, n]`, as in attention.
    pub fn mat_mul(&mut self, left: Value, right: Value) -> Result<Value> {
        self.push(Operation::MatMul, &[left, right])
    }

    /// The largest along an axis, which is dropped.
    pub fn max(&mut self, value: Value, axis: usize) -> Result<Value> {
        self.push(Operation::Reduce { reduction: Reduction::Max, axis }, &[value])
    }

    /// The sum along an axis, which is dropped.
    pub fn sum(&mut self, value: Value, axis: usize) -> Result<Value> {
        self.push(Operation::Reduce { reduction: Reduction::Sum, axis }, &[value])
    }

    /// The mean along an axis, which is dropped.
    pub fn mean(&mut self, value: Value, axis: usize) -> Result<Value> {
        self.push(Operation::Reduce { reduction: Reduction::Mean, axis }, &[value])
    }

    /// An operation that its author gives to `graph-torch` as tch code, under `name`.
    ///
    /// Such a network trains and predicts in its author's program, but runs nowhere else and
    /// cannot be exported.
    pub fn custom(&mut self, name: &str, inputs: &[Value], shape: &[usize]) -> Result<Value> {
        self.push(Operation::Custom { name: name.into(), shape: shape.into() }, inputs)
    }
}

/// # Points
/// Clouds are `[.., points, 3]`. Sampling and search keep the contract of [`pointops`].
impl Graph {
    /// The indices of a farthest point sample of each cloud, as `[.., count]`.
    pub fn sample(&mut self, points: Value, count: usize) -> Result<Value> {
        self.push(Operation::Sample { count }, &[points])
    }

    /// The points around each centre. A short group repeats its first member, and an empty one
    /// holds the cloud's first point.
    pub fn group(
        &mut self,
        points: Value,
        centres: Value,
        grouping: Grouping,
        radius: f32,
        neighbours: usize,
    ) -> Result<Groups> {
        let operation = Operation::Group { grouping, radius, neighbours };
        Ok(Groups { points, centres, members: self.push(operation, &[points, centres])? })
    }

    /// The row of `[.., points, channels]` for each index, along a new last axis.
    pub fn gather(&mut self, rows: Value, indices: Value) -> Result<Value> {
        self.push(Operation::Gather, &[rows, indices])
    }

    /// [Dense](Self::dense) layers `name.0`, `name.1` and so on, on each member's offset from its
    /// centre and its `features`; then each group's maximum, as `[.., groups, last width]`.
    ///
    /// It runs as one kernel, forward and backward, which on a CPU keeps nothing for a member.
    pub fn pool_groups(
        &mut self,
        name: &str,
        Groups { points, centres, members }: Groups,
        features: Option<Value>,
        widths: &[usize],
    ) -> Result<Value> {
        let inputs = [&[points], features.as_slice(), &[centres, members]].concat();
        self.push(Operation::PooledMlp { name: name.into(), widths: widths.into() }, &inputs)
    }

    /// The same with each cloud as one group about the origin, as `[.., last width]`: a PointNet.
    pub fn pool_all(
        &mut self,
        name: &str,
        points: Value,
        features: Option<Value>,
        widths: &[usize],
    ) -> Result<Value> {
        let inputs = [&[points], features.as_slice()].concat();
        self.push(Operation::PooledMlp { name: name.into(), widths: widths.into() }, &inputs)
    }
}
