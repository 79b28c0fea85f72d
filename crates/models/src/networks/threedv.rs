use super::{cloud, flatten};
use crate::Result;
use clips::RankForm;
use graph::{Graph, Value};
use pointnet2::EncoderConfig;
use serde::{Deserialize, Serialize};

/// 3DV-PointNet++'s sizes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ThreeDvConfig {
    /// The classifier's hidden width.
    pub head_width: usize,
    /// The encoder of the rank-pooled voxels.
    pub motion: EncoderConfig,
    /// The one encoder that all appearance frames go through.
    pub appearance: EncoderConfig,
}

impl ThreeDvConfig {
    /// The input is the rank-pooled voxels, and then the frames. It returns the joint features.
    pub(super) fn build(&self, graph: &mut Graph) -> Result<Value> {
        let voxels = cloud(graph, 0)?;
        let motion = self.motion.build(graph, "motion", voxels)?;
        graph.set_output("motion", motion)?;

        let clouds = graph.shape(graph.input())[0];
        let frames = graph.slice(graph.input(), 0, 1..clouds as i32)?;
        let mut positions = graph.slice(frames, 2, 0..3)?;
        let channels = graph.shape(frames)[2] as i32;
        if channels > RankForm::CHANNELS as i32 {
            let sensed = graph.slice(frames, 2, RankForm::CHANNELS as i32..channels)?;
            positions = graph.concat(&[positions, sensed], 2)?;
        }
        let each_frame = self.appearance.build(graph, "appearance", positions)?;
        let appearance = flatten(graph, each_frame)?;
        graph.set_output("appearance", appearance)?;
        Ok(graph.concat(&[motion, appearance], 0)?)
    }
}
