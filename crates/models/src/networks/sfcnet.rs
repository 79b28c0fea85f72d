use super::{check_width, cloud, outputs};
use crate::Result;
use graph::{Graph, Value};
use pointnet2::EncoderConfig;
use serde::{Deserialize, Serialize};

/// SFCNet's sizes, and which of its parts are there.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SfcNetConfig {
    /// How the streams are joined, or which one runs alone.
    pub fusion: Fusion,
    /// The width that each stream is projected to.
    pub fusion_width: usize,
    /// The classifier's hidden width.
    pub head_width: usize,
    /// Each stream has its own encoder of these sizes.
    pub encoder: EncoderConfig,
}

/// The rows of the paper's table 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fusion {
    /// A weighted sum, with a softmax across the streams for each channel.
    Attention,
    /// Side by side.
    Concat,
    /// A plain sum.
    Add,
    /// The fine stream alone.
    Fine,
    /// The coarse stream alone.
    Coarse,
}

impl SfcNetConfig {
    /// The input is the fine cloud and the coarse one. It returns the joint features.
    pub(super) fn build(&self, graph: &mut Graph) -> Result<Value> {
        check_width("fusion_width", self.fusion_width, 1)?;
        let both = [("fine", 0), ("coarse", 1)];
        let used = match self.fusion {
            Fusion::Fine => &both[..1],
            Fusion::Coarse => &both[1..],
            Fusion::Attention | Fusion::Concat | Fusion::Add => &both,
        };
        let (mut streams, mut scores, mut width) = (Vec::new(), Vec::new(), 0);
        for &(name, place) in used {
            let voxels = cloud(graph, place)?;
            let encoded = self.encoder.build(graph, &format!("{name}.encoder"), voxels)?;
            width = graph.width(encoded);
            let stream = graph.linear(&format!("{name}.project"), encoded, self.fusion_width)?;
            graph.set_output(name, stream)?;
            streams.push(stream);
            if self.fusion == Fusion::Attention {
                scores.push(score(graph, name, stream)?);
            }
        }
        let fused = match self.fusion {
            Fusion::Attention => attend(graph, &streams, &scores)?,
            Fusion::Add => graph.add(streams[0], streams[1])?,
            Fusion::Concat | Fusion::Fine | Fusion::Coarse => graph.concat(&streams, 0)?,
        };
        Ok(graph.linear("restore", fused, width)?)
    }
}

fn score(graph: &mut Graph, name: &str, stream: Value) -> graph::Result<Value> {
    let width = graph.width(stream);
    let hidden = graph.linear(&format!("{name}.score.0"), stream, width)?;
    let hidden = graph.relu(hidden)?;
    graph.linear(&format!("{name}.score.1"), hidden, width)
}

fn attend(graph: &mut Graph, streams: &[Value], scores: &[Value]) -> graph::Result<Value> {
    let (streams, scores) = (graph.stack(streams)?, graph.stack(scores)?);
    let weights = graph.softmax(scores, 0)?;
    let mean_weights = graph.mean(weights, 1)?;
    graph.set_output(outputs::STREAM_WEIGHTS, mean_weights)?;
    let weighted = graph.multiply(streams, weights)?;
    graph.sum(weighted, 0)
}
