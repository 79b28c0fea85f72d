//! Each operation in ONNX's terms. Every value there has the batch as its first axis.

use super::proto::Attribute;
use super::writer::Writer;
use crate::native::{Affine, folded};
use crate::{Error, NORM_EPSILON, Operation, Pooled, Reduction, Result};
use ndarray::ArrayD;
use std::f32::consts::FRAC_1_SQRT_2;

/// A value's name, and its shape with the batch.
pub type Operand<'a> = (&'a str, &'a [usize]);

/// The count of clouds, and the rows and channels of each.
fn as_clouds(shape: &[usize]) -> [usize; 3] {
    let (leading, last) = shape.split_at(shape.len() - 2);
    [leading.iter().product(), last[0], last[1]]
}

impl Writer {
    /// `shape` is that of the result.
    pub fn operation(
        &mut self,
        operation: &Operation,
        inputs: &[Operand],
        tensors: &[&ArrayD<f32>],
        shape: &[usize],
    ) -> Result<String> {
        let names: Vec<_> = inputs.iter().map(|input| input.0).collect();
        Ok(match *operation {
            Operation::Input { .. } => super::INPUT.into(),
            Operation::Custom { ref name, .. } => return Err(Error::Custom(name.clone())),
            Operation::Constant { ref values, .. } => self.for_each_input(values, shape),
            Operation::Learned { .. } => self.for_each_input(tensors[0], shape),
            Operation::Slice { axis, start, length, step } => {
                self.padded_slice(inputs[0], axis + 1, start.into(), length, step)
            }
            Operation::Reshape { .. } => self.reshape(names[0], shape),
            Operation::Concat { axis } => self.along("Concat", &names, axis + 1),
            Operation::Transpose { axes: [a, b] } => {
                let mut order: Vec<_> = (0..shape.len()).collect();
                order.swap(a + 1, b + 1);
                self.node_with("Transpose", &names, vec![Attribute::of_ints("perm", &order)])
            }
            Operation::Linear { .. } => self.linear(names[0], tensors, None),
            Operation::BatchNorm { .. } => {
                let Affine { scale, shift } = Affine::new(tensors);
                let [scale, shift] = [scale, shift].map(|part| self.floats(&[part.len()], part));
                let scaled = self.node("Mul", &[names[0], &scale]);
                self.node("Add", &[&scaled, &shift])
            }
            Operation::LayerNorm { .. } => {
                let [scale, shift] =
                    [tensors[0], tensors[1]].map(|t| self.floats(t.shape(), t.iter().copied()));
                let epsilon = vec![Attribute::of_float("epsilon", NORM_EPSILON as f32)];
                self.node_with("LayerNormalization", &[names[0], &scale, &shift], epsilon)
            }
            Operation::Relu => self.node("Relu", &names),
            Operation::Gelu => {
                let scaled = self.with_number("Mul", names[0], FRAC_1_SQRT_2);
                let error = self.node("Erf", &[&scaled]);
                let gate = self.with_number("Add", &error, 1.0);
                let gated = self.node("Mul", &[names[0], &gate]);
                self.with_number("Mul", &gated, 0.5)
            }
            Operation::Abs => self.node("Abs", &names),
            Operation::Dropout => names[0].into(),
            Operation::Softmax { axis } => self.along("Softmax", &names, axis + 1),
            Operation::Add => self.node("Add", &names),
            Operation::Subtract => self.node("Sub", &names),
            Operation::Multiply => self.node("Mul", &names),
            Operation::MatMul => self.node("MatMul", &names),
            Operation::Reduce { reduction, axis } => {
                let kind = match reduction {
                    Reduction::Max => "ReduceMax",
                    Reduction::Sum => "ReduceSum",
                    Reduction::Mean => "ReduceMean",
                };
                self.reduce(kind, names[0], axis + 1)
            }
            Operation::Sample { count } => {
                let ([clouds, points, _], cloud) = (as_clouds(inputs[0].1), self.clouds(inputs[0]));
                let picks = self.sample(&cloud, [clouds, points], count);
                self.reshape(&picks, shape)
            }
            Operation::Group { grouping, radius, neighbours } => {
                let [cloud, centres] = [inputs[0], inputs[1]].map(|input| self.clouds(input));
                let points = as_clouds(inputs[0].1)[1];
                let members = self.group([&cloud, &centres], points, grouping, radius, neighbours);
                self.reshape(&members, shape)
            }
            Operation::Gather => self.rows_at(inputs[0], inputs[1]),
            Operation::PooledMlp { .. } => {
                self.pooled_mlp(Pooled::of(inputs).expect("the graph has checked them"), tensors)
            }
        })
    }

    fn for_each_input<'a>(
        &mut self,
        values: impl IntoIterator<Item = &'a f32>,
        shape: &[usize],
    ) -> String {
        let (once, shape) =
            (self.floats(&shape[1..], values.into_iter().copied()), self.list(shape));
        self.node("Expand", &[&once, &shape])
    }

    fn padded_slice(
        &mut self,
        (name, shape): Operand,
        axis: usize,
        start: i64,
        length: usize,
        step: usize,
    ) -> String {
        let (span, before) = ((length - 1) * step + 1, (-start).max(0));
        let after = (start + span as i64 - shape[axis] as i64).max(0);
        let mut padded = name.to_owned();
        if before + after > 0 {
            let mut pads = vec![0; 2 * shape.len()];
            pads[axis] = before as usize;
            pads[shape.len() + axis] = after as usize;
            let pads = self.list(&pads);
            padded = self.node("Pad", &[name, &pads]);
        }
        let first = (start + before) as usize;
        self.slice(&padded, axis, [first, first + span, step])
    }

    fn linear(&mut self, rows: &str, linear: &[&ArrayD<f32>], norm: Option<Affine>) -> String {
        let (weight, bias) = folded(linear, norm);
        let weight = self.floats(weight.t().shape(), weight.t().iter().copied());
        let (product, bias) =
            (self.node("MatMul", &[rows, &weight]), self.floats(&[bias.len()], bias));
        self.node("Add", &[&product, &bias])
    }

    fn clouds(&mut self, (name, shape): Operand) -> String {
        self.reshape(name, &as_clouds(shape))
    }

    fn rows_at(&mut self, rows: Operand, (indices, shape): Operand) -> String {
        let ([clouds, _, channels], flat) = (as_clouds(rows.1), self.clouds(rows));
        let found = self.gather(&flat, indices, [clouds, shape.iter().product::<usize>() / clouds]);
        self.reshape(&found, &[shape, &[channels]].concat())
    }

    fn pooled_mlp(&mut self, inputs: Pooled<Operand>, tensors: &[&ArrayD<f32>]) -> String {
        let Pooled { points, features, groups } = inputs;
        let (mut rows, features, members_axis) = match groups {
            None => (points.0.to_owned(), features.map(|f| f.0.to_owned()), points.1.len() - 2),
            Some([centres, members]) => {
                let axis = members.1.len() - 1;
                let centres = self.reshape(centres.0, &[&members.1[..axis], &[1, 3]].concat());
                let positions = self.rows_at(points, members);
                let offsets = self.node("Sub", &[&positions, &centres]);
                (offsets, features.map(|features| self.rows_at(features, members)), axis)
            }
        };
        if let Some(features) = features {
            rows = self.along("Concat", &[&rows, &features], members_axis + 1);
        }
        for layer in tensors.chunks(5) {
            let linear = self.linear(&rows, &layer[..1], Some(Affine::new(&layer[1..])));
            rows = self.node("Relu", &[&linear]);
        }
        self.reduce("ReduceMax", &rows, members_axis)
    }
}
