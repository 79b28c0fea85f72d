//! Ours: one branch follows the joints, and one the points, which keep what joints miss.

use super::head::{self, CLASSIFIER};
use super::outputs::{JOINT, LOGITS, SCORES};
use super::{PointMapNetConfig, check_width};
use crate::{Error, Result};
use clips::joints::skeleton::{JOINTS, NECK, PARENTS};
use graph::{Graph, Value};
use serde::{Deserialize, Serialize};

const COORDINATES: usize = 3 * JOINTS;
/// How much of a joint's mean place is taken away. What is left of the posture differs less
/// between people than what they do differs between classes.
const CENTRING: f32 = 0.8;
/// Brings a step from frame to frame near the size of a bone.
const SPEED: f32 = 6.0;

/// The sizes of both branches.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BodyMapConfig {
    /// Channels of the joints' branch.
    pub width: usize,
    /// Its residual convolutions over time, each reaching twice as far as the last.
    pub blocks: usize,
    /// The points' share of the scores, in percent.
    pub points_share: usize,
    /// The points' branch. There is none if the input has only the joints.
    pub points: PointMapNetConfig,
}

impl BodyMapConfig {
    /// Each branch has its own row of logits, and so must learn the classes without the other.
    pub(super) fn build(&self, graph: &mut Graph, classes: usize) -> Result<()> {
        check_width("width", self.width, 1)?;
        for (key, value, most) in
            [("blocks", self.blocks, 16), ("points_share", self.points_share, 100)]
        {
            if value > most {
                return Err(Error::Setting { key, least: 0, most, value });
            }
        }
        let (input, share) = (graph.input(), self.points_share as f32 / 100.0);
        let rows = graph.shape(input)[1] as i32;
        let joints = self.joints_branch(graph)?;
        graph.set_output("skeleton", joints)?;
        let mut branches = vec![("joints", joints, 1.0)];
        if rows > JOINTS as i32 {
            let points = graph.slice(input, 1, JOINTS as i32..rows)?;
            let maps = self.points.build(graph, points)?;
            branches = vec![("joints", joints, 1.0 - share), ("points", maps, share)];
        }
        let features: Vec<_> = branches.iter().map(|branch| branch.1).collect();
        let features = graph.concat(&features, 0)?;
        graph.set_output(JOINT, features)?;

        let mut logits = Vec::new();
        for &(name, features, _) in &branches {
            let width = if name == "points" { self.points.head_width } else { 0 };
            check_width("head_width", width, 0)?;
            let hidden = head::hidden_layer(graph, &format!("head.{name}"), features, width)?;
            let kept = graph.dropout(hidden)?;
            logits.push(graph.linear(&format!("{CLASSIFIER}.{name}"), kept, classes)?);
        }
        let logits = graph.stack(&logits)?;
        graph.set_output(LOGITS, logits)?;
        let shares = graph
            .constant(&[branches.len(), 1], branches.iter().map(|branch| branch.2).collect())?;
        let weighted = graph.multiply(logits, shares)?;
        let mean = graph.sum(weighted, 0)?;
        let scores = graph.softmax(mean, 0)?;
        Ok(graph.set_output(SCORES, scores)?)
    }

    fn joints_branch(&self, graph: &mut Graph) -> graph::Result<Value> {
        let features = joint_features(graph)?;
        let mut sequence = graph.dense("joints.embedding", features, self.width)?;
        for block in 0..self.blocks {
            let around = mixer::around(graph, sequence, 1 << block)?;
            let change = graph.dense(&format!("joints.blocks.{block}"), around, self.width)?;
            sequence = graph.add(sequence, change)?;
        }
        let pooled = [graph.max(sequence, 0)?, graph.mean(sequence, 0)?];
        graph.concat(&pooled, 0)
    }
}

/// For each frame: the joints' places from the neck, their bones, their steps, and the duration.
fn joint_features(graph: &mut Graph) -> graph::Result<Value> {
    let frames = graph.shape(graph.input())[0];
    let rows = graph.slice(graph.input(), 1, 0..JOINTS as i32)?;
    let joints = graph.slice(rows, 2, 0..3)?;
    let joints = graph.reshape(joints, &[frames, COORDINATES])?;
    let durations = graph.slice(rows, 2, 3..4)?;
    let duration = graph.mean(durations, 1)?;

    let places = offsets(graph, joints, |joint| (joint != NECK).then_some(NECK))?;
    let mean = graph.mean(places, 0)?;
    let mean = graph.reshape(mean, &[1, COORDINATES])?;
    let mean = graph.scale(mean, CENTRING)?;
    let places = graph.subtract(places, mean)?;
    let bones = offsets(graph, joints, |joint| Some(PARENTS[joint]))?;

    let first = graph.slice(joints, 0, 0..1)?;
    let earlier = graph.concat(&[first, joints], 0)?;
    let earlier = graph.slice(earlier, 0, 0..frames as i32)?;
    let steps = graph.subtract(joints, earlier)?;
    let steps = graph.scale(steps, SPEED)?;
    graph.concat(&[places, bones, steps, duration], 1)
}

/// Each joint less the one that it is measured `from`.
fn offsets(
    graph: &mut Graph,
    joints: Value,
    from: fn(usize) -> Option<usize>,
) -> graph::Result<Value> {
    let mut matrix = vec![0.0; COORDINATES * COORDINATES];
    for column in 0..COORDINATES {
        matrix[column * COORDINATES + column] += 1.0;
        if let Some(origin) = from(column / 3) {
            matrix[(3 * origin + column % 3) * COORDINATES + column] -= 1.0;
        }
    }
    let matrix = graph.constant(&[COORDINATES; 2], matrix)?;
    graph.mat_mul(joints, matrix)
}
