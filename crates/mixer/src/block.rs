use crate::{InterFrame, MixerConfig};
use graph::{Graph, Result, Value};

/// Equations 2 and 3 of the paper: mixes across frames, then within each frame. `number` is the
/// block's place in its map, from 0.
///
/// # Shapes
/// `sequence` and the result are `[frames, channels]`.
pub fn build(
    graph: &mut Graph,
    name: &str,
    config: &MixerConfig,
    number: usize,
    sequence: Value,
) -> Result<Value> {
    let normed = graph.layer_norm(&format!("{name}.inter_norm"), sequence)?;
    let inter_frame = &format!("{name}.inter_frame");
    let across = match config.inter_frame {
        InterFrame::Mlp => {
            let by_channel = graph.transpose(normed, [0, 1])?;
            let mixed = mlp(graph, inter_frame, by_channel, config.inter_frame_width)?;
            graph.transpose(mixed, [0, 1])?
        }
        InterFrame::Convolution => convolution(graph, inter_frame, normed, 1 << number)?,
    };
    let mixed = graph.add(sequence, across)?;

    let normed = graph.layer_norm(&format!("{name}.intra_norm"), mixed)?;
    let within = mlp(graph, &format!("{name}.intra_frame"), normed, config.intra_frame_width)?;
    graph.add(mixed, within)
}

/// Each frame of `[frames, channels]` between those `dilation` before and after it. A convolution is
/// then one matrix product, which at these sizes is far quicker than a library's.
pub fn around(graph: &mut Graph, sequence: Value, dilation: i32) -> Result<Value> {
    let frames = graph.shape(sequence)[0] as i32;
    let before = graph.slice(sequence, 0, -dilation..frames - dilation)?;
    let after = graph.slice(sequence, 0, dilation..frames + dilation)?;
    graph.concat(&[before, sequence, after], 1)
}

fn convolution(graph: &mut Graph, name: &str, sequence: Value, dilation: i32) -> Result<Value> {
    let around = around(graph, sequence, dilation)?;
    let taps = graph.linear(name, around, graph.width(sequence))?;
    graph.gelu(taps)
}

fn mlp(graph: &mut Graph, name: &str, rows: Value, hidden: usize) -> Result<Value> {
    let expanded = graph.linear(&format!("{name}.expand"), rows, hidden)?;
    let activated = graph.gelu(expanded)?;
    graph.linear(&format!("{name}.project"), activated, graph.width(rows))
}
