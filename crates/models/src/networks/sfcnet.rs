use super::{Features, Network, check_width, encode, encoder};
use crate::Result;
use clips::Recipe;
use mixer::Linear;
use pointnet2::{Encoder, EncoderConfig, Mode};
use serde::{Deserialize, Serialize};
use tch::Tensor;
use tch::nn::Path;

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

#[derive(Debug)]
pub struct SfcNet {
    streams: Vec<Stream>,
    fusion: Fusion,
    restore: Linear,
    width: usize,
}

#[derive(Debug)]
struct Stream {
    name: &'static str,
    /// Its place in the input.
    cloud: i64,
    encoder: Encoder,
    project: Linear,
    score: Option<[Linear; 2]>,
}

impl SfcNetConfig {
    pub(super) fn validate(&self, input: &Recipe) -> Result<()> {
        self.encoder.validate(input.points)?;
        check_width("fusion_width", self.fusion_width, 1)
    }

    pub(super) fn init(&self, path: &Path, input: &Recipe) -> Result<SfcNet> {
        let (width, narrow) = (self.encoder.output_width(), self.fusion_width);
        let stream = |&(name, cloud): &(&'static str, i64)| -> Result<Stream> {
            let path = &(path / name);
            let scorer = |layer: usize| Linear::new(&(path / "score" / layer), narrow, narrow);
            Ok(Stream {
                name,
                cloud,
                encoder: encoder(&self.encoder, &(path / "encoder"), input.shape()[2])?,
                project: Linear::new(&(path / "project"), width, narrow)?,
                score: match self.fusion {
                    Fusion::Attention => Some([scorer(0)?, scorer(1)?]),
                    _ => None,
                },
            })
        };
        let both = [("fine", 0), ("coarse", 1)];
        let (streams, fused) = match self.fusion {
            Fusion::Fine => (&both[..1], narrow),
            Fusion::Coarse => (&both[1..], narrow),
            Fusion::Concat => (&both[..], 2 * narrow),
            Fusion::Attention | Fusion::Add => (&both[..], narrow),
        };
        Ok(SfcNet {
            streams: streams.iter().map(stream).collect::<Result<_>>()?,
            fusion: self.fusion,
            restore: Linear::new(&(path / "restore"), fused, width)?,
            width,
        })
    }
}

impl Network for SfcNet {
    fn forward(&self, inputs: &Tensor, mode: Mode) -> Result<Features> {
        let (mut parts, mut scores) = (Vec::new(), Vec::new());
        for stream in &self.streams {
            let encoded = encode(&stream.encoder, &inputs.f_select(1, stream.cloud)?, mode)?;
            let projected = stream.project.forward(&encoded)?;
            if let Some([first, second]) = &stream.score {
                scores.push(second.forward(&first.forward(&projected)?.f_relu()?)?);
            }
            parts.push((stream.name, projected));
        }

        let streams = Tensor::f_stack(&parts.iter().map(|part| &part.1).collect::<Vec<_>>(), 1)?;
        let (fused, weights) = match self.fusion {
            Fusion::Attention => {
                let weights = Tensor::f_stack(&scores, 1)?.f_softmax(1, None)?;
                let fused = streams.f_mul(&weights)?.f_sum_dim_intlist(1, false, None)?;
                (fused, Some(weights.f_detach()?.f_mean_dim(2, false, None)?))
            }
            Fusion::Add => (streams.f_sum_dim_intlist(1, false, None)?, None),
            Fusion::Concat | Fusion::Fine | Fusion::Coarse => (streams.f_flatten(1, 2)?, None),
        };
        Ok(Features { parts, joint: self.restore.forward(&fused)?, weights })
    }

    fn width(&self) -> usize {
        self.width
    }
}
