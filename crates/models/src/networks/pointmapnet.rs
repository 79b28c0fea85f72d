use crate::Result;
use graph::{Graph, Value};
use mixer::{MapKind, MixerConfig};
use pointnet2::EncoderConfig;
use serde::{Deserialize, Serialize};

/// PointMapNet's sizes, and which of its parts are there.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct PointMapNetConfig {
    /// Which maps the classifier sees.
    pub maps: Maps,
    /// The classifier's hidden width. With 0 it has no hidden layer.
    pub head_width: usize,
    /// Turns each frame into a "virtual action frame".
    pub encoder: EncoderConfig,
    /// Each map has its own mixer of these sizes.
    pub mixer: MixerConfig,
}

/// A choice of PointMapNet's two maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Maps {
    /// The whole model.
    Both,
    /// PCAM only.
    Appearance,
    /// PCMM only.
    Motion,
}

impl Maps {
    fn kinds(self) -> &'static [(&'static str, MapKind)] {
        let both = &[("appearance", MapKind::Appearance), ("motion", MapKind::Motion)];
        match self {
            Self::Both => both,
            Self::Appearance => &both[..1],
            Self::Motion => &both[1..],
        }
    }
}

impl PointMapNetConfig {
    /// `frames` is `[frames, points, channels]`. It returns the joint features.
    pub(super) fn build(&self, graph: &mut Graph, frames: Value) -> Result<Value> {
        let actions = self.encoder.build(graph, "encoder", frames)?;
        let mut maps = Vec::new();
        for &(name, kind) in self.maps.kinds() {
            let map = self.mixer.build(graph, name, kind, actions)?;
            graph.set_output(name, map)?;
            maps.push(map);
        }
        Ok(graph.concat(&maps, 0)?)
    }
}
