//! Writes a graph as ONNX, in standard operators of set 17, with its sampling and grouping.

mod nodes;
mod points;
mod proto;
mod writer;

use crate::{Graph, Result, Weights};
use prost::Message;
use writer::Writer;

/// The name of an exported network's one input.
pub const INPUT: &str = "input";

/// An ONNX file that takes `batch` inputs, and gives their mean of the graph's `output`.
pub fn export(
    graph: &Graph,
    weights: &Weights,
    batch: usize,
    output: &str,
    metadata: &[(&str, String)],
) -> Result<Vec<u8>> {
    graph.check_weights(weights)?;
    graph.check_batch(batch)?;
    let wanted = graph.output(output)?;
    let shapes: Vec<_> =
        graph.nodes().iter().map(|node| [&[batch], node.shape()].concat()).collect();
    let (mut writer, mut names) = (Writer::new("network"), Vec::<String>::new());
    for ((node, last_use), shape) in
        graph.nodes().iter().zip(graph.last_uses([wanted])).zip(&shapes)
    {
        let operand = |value: &crate::Value| (&*names[value.index()], &*shapes[value.index()]);
        let inputs: Vec<_> = node.inputs.iter().map(operand).collect();
        let tensors: Vec<_> = node.parameters().iter().map(|own| &weights[&own.name]).collect();
        let name = last_use.map(|_| writer.operation(&node.operation, &inputs, &tensors, shape));
        names.push(name.transpose()?.unwrap_or_default());
    }
    let mean = writer.reduce("ReduceMean", &names[wanted.index()], 0);
    writer.node_into("Identity", &[&mean], Vec::new(), &[output]);
    writer.graph.input = vec![proto::ValueInfo::new(INPUT, proto::FLOAT, &shapes[0])];
    writer.graph.output = vec![proto::ValueInfo::new(output, proto::FLOAT, graph.shape(wanted))];

    let entry =
        |(key, value): &(&str, String)| proto::Entry { key: (*key).into(), value: value.clone() };
    let model = proto::Model {
        graph: Some(writer.graph),
        opset_import: vec![proto::OperatorSet { version: 17 }],
        metadata_props: metadata.iter().map(entry).collect(),
        ..heading()
    };
    Ok(model.encode_to_vec())
}

/// Whether a file that starts so was written by [`export`].
pub fn is_export(start: &[u8]) -> bool {
    start.starts_with(&heading().encode_to_vec())
}

fn heading() -> proto::Model {
    proto::Model { ir_version: 8, producer_name: "pointact".into(), ..Default::default() }
}
