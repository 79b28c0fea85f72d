//! Adds ONNX nodes and constants to a graph. Each call returns the name of what it made.

use super::proto::{self, Attribute, FLOAT, INT64, signed};

pub struct Writer {
    pub graph: proto::Graph,
    made: usize,
}

impl Writer {
    /// `name` starts the names of its values, which must differ from those of any graph around it.
    pub fn new(name: &str) -> Self {
        Self { graph: proto::Graph { name: name.into(), ..Default::default() }, made: 0 }
    }

    pub fn fresh_name(&mut self) -> String {
        self.made += 1;
        format!("{}/{}", self.graph.name, self.made)
    }

    pub fn node_into(
        &mut self,
        kind: &str,
        inputs: &[&str],
        attribute: Vec<Attribute>,
        outputs: &[&str],
    ) {
        let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
        let (input, output) = (owned(inputs), owned(outputs));
        self.graph.node.push(proto::Node { input, output, op_type: kind.into(), attribute });
    }

    pub fn node_with(&mut self, kind: &str, inputs: &[&str], attributes: Vec<Attribute>) -> String {
        let name = self.fresh_name();
        self.node_into(kind, inputs, attributes, &[&name]);
        name
    }

    pub fn node(&mut self, kind: &str, inputs: &[&str]) -> String {
        self.node_with(kind, inputs, Vec::new())
    }

    pub fn along(&mut self, kind: &str, inputs: &[&str], axis: usize) -> String {
        self.node_with(kind, inputs, vec![Attribute::of_int("axis", axis)])
    }

    pub fn constant(&mut self, data_type: i32, shape: &[usize], raw_data: Vec<u8>) -> String {
        let name = self.fresh_name();
        let tensor = proto::Tensor { dims: signed(shape), data_type, name: name.clone(), raw_data };
        self.graph.initializer.push(tensor);
        name
    }

    pub fn floats(&mut self, shape: &[usize], values: impl IntoIterator<Item = f32>) -> String {
        self.constant(FLOAT, shape, values.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    pub fn ints(&mut self, shape: &[usize], values: impl IntoIterator<Item = i64>) -> String {
        self.constant(INT64, shape, values.into_iter().flat_map(i64::to_le_bytes).collect())
    }

    pub fn list(&mut self, values: &[usize]) -> String {
        self.ints(&[values.len()], signed(values))
    }

    /// A node whose second input is a fixed number.
    pub fn with_number(&mut self, kind: &str, value: &str, number: f32) -> String {
        let number = self.floats(&[], [number]);
        self.node(kind, &[value, &number])
    }

    pub fn reshape(&mut self, value: &str, shape: &[usize]) -> String {
        let shape = self.list(shape);
        self.node("Reshape", &[value, &shape])
    }

    pub fn slice(&mut self, value: &str, axis: usize, [start, end, step]: [usize; 3]) -> String {
        let [start, end, axis, step] = [start, end, axis, step].map(|number| self.list(&[number]));
        self.node("Slice", &[value, &start, &end, &axis, &step])
    }

    pub fn reduce(&mut self, kind: &str, value: &str, axis: usize) -> String {
        let mut attributes = vec![Attribute::of_int("keepdims", 0)];
        // In this operator set, only the sum takes its axes as an input.
        if kind == "ReduceSum" {
            let axes = self.list(&[axis]);
            return self.node_with(kind, &[value, &axes], attributes);
        }
        attributes.push(Attribute::of_ints("axes", &[axis]));
        self.node_with(kind, &[value], attributes)
    }
}
