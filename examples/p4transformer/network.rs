//! P4Transformer (Fan, Yang and Kankanhalli, "Point 4D Transformer Networks for Spatio-Temporal
//! Modeling in Point Cloud Videos", CVPR 2021), at a size that trains on two cores.

use models::graph::{Graph, Grouping, Result, Value};
use models::outputs::JOINT;

/// Frames between those that have anchors. Each anchor also sees the frame before and after.
const STRIDE: usize = 2;
const ANCHORS: usize = 16;
/// In body heights.
const RADIUS: f32 = 0.2;
const NEIGHBOURS: usize = 12;
const WIDTH: usize = 96;
const HEADS: usize = 4;
const DEPTH: usize = 3;
const HIDDEN: usize = 192;

/// `shape` is `[frames, points, 3]`, with an even number of frames.
pub fn p4transformer(shape: [usize; 3]) -> Result<Graph> {
    let mut graph = Graph::new(&shape)?;
    let (anchors, local) = point_4d_convolution(&mut graph)?;
    let places = embed_places(&mut graph, anchors)?;
    let tokens = graph.add(local, places)?;
    let mut tokens = graph.reshape(tokens, &[shape[0] / STRIDE * ANCHORS, WIDTH])?;
    for number in 0..DEPTH {
        let attended = attention(&mut graph, &format!("blocks.{number}.attention"), tokens)?;
        tokens = graph.add(tokens, attended)?;
        let name = &format!("blocks.{number}.mlp");
        let hidden = widen(&mut graph, name, tokens)?;
        let mixed = graph.linear(&format!("{name}.narrow"), hidden, WIDTH)?;
        tokens = graph.add(tokens, mixed)?;
    }
    let pooled = graph.max(tokens, 0)?;
    let joint = widen(&mut graph, "head", pooled)?;
    graph.set_output(JOINT, joint)?;
    Ok(graph)
}

/// The anchors, and for each the largest response to the displacements in space and time of the
/// points around it. They are `[frames, anchors, 3]` and `[frames, anchors, width]`.
fn point_4d_convolution(graph: &mut Graph) -> Result<(Value, Value)> {
    let (clip, end) = (graph.input(), graph.shape(graph.input())[0] as i32);
    let frames = end as usize / STRIDE;
    let first = graph.slice(clip, 0, 0..1)?;
    let padded = graph.concat(&[first, clip], 0)?;
    let now = graph.slice_by(clip, 0, 0..end, STRIDE)?;
    let picks = graph.sample(now, ANCHORS)?;
    let anchors = graph.gather(now, picks)?;
    let centres = graph.reshape(anchors, &[frames, ANCHORS, 1, 3])?;

    let mut displacements = Vec::new();
    for offset in 0..3 {
        let points = graph.slice_by(padded, 0, offset..offset + end - 1, STRIDE)?;
        let groups = graph.group(points, anchors, Grouping::BallQuery, RADIUS, NEIGHBOURS)?;
        let neighbours = graph.gather(points, groups.members)?;
        let in_space = graph.subtract(neighbours, centres)?;
        // In radii, so that they weigh as much as the step in time.
        let in_space = graph.scale(in_space, RADIUS.recip())?;
        displacements.push(with_time(graph, in_space, vec![offset as f32 - 1.0])?);
    }
    let displacements = graph.concat(&displacements, 2)?;
    let responses = graph.project("convolution", displacements, WIDTH)?;
    Ok((anchors, graph.max(responses, 2)?))
}

fn embed_places(graph: &mut Graph, anchors: Value) -> Result<Value> {
    let frames = graph.shape(anchors)[0];
    let times = (0..frames).map(|frame| 2.0 * frame as f32 / frames as f32 - 1.0);
    let in_space = graph.scale(anchors, RADIUS.recip())?;
    let places = with_time(graph, in_space, times.collect())?;
    graph.linear("places", places, WIDTH)
}

/// Makes `[frames, .., 3]` into `[frames, .., 4]`, with a time for each frame or one for all.
fn with_time(graph: &mut Graph, points: Value, times: Vec<f32>) -> Result<Value> {
    let last = graph.shape(points).len() - 1;
    let shape = [vec![times.len()], vec![1; last - 1], vec![4]].concat();
    let times =
        graph.constant(&shape, times.into_iter().flat_map(|t| [0.0, 0.0, 0.0, t]).collect())?;
    let widened = graph.slice(points, last, 0..4)?;
    graph.add(widened, times)
}

/// `tokens` and the result are `[tokens, width]`.
fn attention(graph: &mut Graph, name: &str, tokens: Value) -> Result<Value> {
    let (count, narrow) = (graph.shape(tokens)[0], WIDTH / HEADS);
    let normed = graph.layer_norm(&format!("{name}.norm"), tokens)?;
    let mut by_head = |part: &str| {
        let projected = graph.project(&format!("{name}.{part}"), normed, WIDTH)?;
        let split = graph.reshape(projected, &[count, HEADS, narrow])?;
        graph.transpose(split, [0, 1])
    };
    let (queries, keys, values) = (by_head("queries")?, by_head("keys")?, by_head("values")?);
    let queries = graph.scale(queries, (narrow as f32).sqrt().recip())?;
    let keys = graph.transpose(keys, [1, 2])?;
    let likeness = graph.mat_mul(queries, keys)?;
    let shares = graph.softmax(likeness, 2)?;
    let gathered = graph.mat_mul(shares, values)?;
    let by_token = graph.transpose(gathered, [0, 1])?;
    let joined = graph.reshape(by_token, &[count, WIDTH])?;
    let output = graph.linear(&format!("{name}.output"), joined, WIDTH)?;
    graph.gelu(output)
}

fn widen(graph: &mut Graph, name: &str, rows: Value) -> Result<Value> {
    let normed = graph.layer_norm(&format!("{name}.norm"), rows)?;
    let wide = graph.linear(&format!("{name}.wide"), normed, HIDDEN)?;
    graph.gelu(wide)
}
