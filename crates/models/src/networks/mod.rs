//! The architectures. Each describes a clip, and one kind of head classifies the description.

mod bodymap;
mod head;
pub mod outputs;
mod pointmapnet;
mod sfcnet;
mod threedv;

pub use bodymap::BodyMapConfig;
pub use head::CLASSIFIER;
pub use pointmapnet::{Maps, PointMapNetConfig};
pub use sfcnet::{Fusion, SfcNetConfig};
pub use threedv::ThreeDvConfig;

use crate::{Error, Result};
use clips::{Form, Recipe};
use graph::{Graph, Value};
use serde::{Deserialize, Serialize};

/// A network's kind and sizes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "architecture", rename_all = "lowercase")]
#[non_exhaustive]
pub enum NetworkConfig {
    /// Convolutions over the joints, beside a PointMapNet over the points.
    BodyMap(BodyMapConfig),
    /// Appearance and motion maps over a PointNet++ of each frame.
    PointMapNet(PointMapNetConfig),
    /// A fine and a coarse stream of voxels, fused by attention.
    SfcNet(SfcNetConfig),
    /// 3DV-PointNet++: rank-pooled voxels beside a few frames.
    #[serde(rename = "3dv")]
    ThreeDv(ThreeDvConfig),
    /// A network of your own, from an input of the recipe to an output named
    /// [`joint`](outputs::JOINT). Dropout and a linear layer to the classes are added. Any other
    /// outputs are kept as features.
    Graph(Graph),
}

impl NetworkConfig {
    pub(crate) fn graph(&self, input: &Recipe, classes: usize) -> Result<Graph> {
        let mut graph = Graph::new(&input.shape())?;
        let (joint, head_width) = match (self, &input.form) {
            (Self::PointMapNet(own), Form::Frames(_)) => {
                let frames = graph.input();
                (own.build(&mut graph, frames)?, own.head_width)
            }
            (Self::BodyMap(own), Form::Body(_)) => {
                return own.build(&mut graph, classes).map(|()| graph);
            }
            (Self::SfcNet(own), Form::Streams(_)) => (own.build(&mut graph)?, own.head_width),
            (Self::ThreeDv(own), Form::Ranks(_)) => (own.build(&mut graph)?, own.head_width),
            (Self::Graph(own), _) => return with_classifier(own.clone(), input, classes),
            _ => return Err(Error::OtherForm),
        };
        check_width("head_width", head_width, 0)?;
        graph.set_output(outputs::JOINT, joint)?;
        let hidden = head::hidden_layer(&mut graph, "head", joint, head_width)?;
        head::classify(&mut graph, hidden, classes)?;
        Ok(graph)
    }
}

fn with_classifier(mut graph: Graph, input: &Recipe, classes: usize) -> Result<Graph> {
    let (expected, found) = (input.shape(), graph.shape(graph.input()));
    if found != expected {
        return Err(Error::Shape { expected, found: found.into() });
    }
    let joint = graph.output(outputs::JOINT)?;
    let joint = flatten(&mut graph, joint)?;
    head::classify(&mut graph, joint, classes)?;
    Ok(graph)
}

fn check_width(key: &'static str, value: usize, least: usize) -> Result<()> {
    let most = 16_384;
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(Error::Setting { key, least, most, value })
    }
}

fn flatten(graph: &mut Graph, value: Value) -> Result<Value> {
    Ok(graph.reshape(value, &[graph.shape(value).iter().product()])?)
}

/// One cloud of the input, as `[points, channels]`.
fn cloud(graph: &mut Graph, number: i32) -> Result<Value> {
    let shape = graph.shape(graph.input())[1..].to_vec();
    let cloud = graph.slice(graph.input(), 0, number..number + 1)?;
    Ok(graph.reshape(cloud, &shape)?)
}
