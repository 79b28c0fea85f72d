use crate::{InterFrame, Linear, MixerConfig, Result};
use tch::Tensor;
use tch::nn::Path;

/// Equations 2 and 3 of the paper: mixes across frames, then within each frame.
#[derive(Debug)]
pub struct MixerBlock {
    inter_norm: LayerNorm,
    inter_frame: AcrossFrames,
    intra_norm: LayerNorm,
    intra_frame: Mlp,
}

impl MixerBlock {
    /// `number` is the block's place in its map, from 0.
    pub fn new(
        path: &Path,
        config: &MixerConfig,
        number: usize,
        frames: usize,
        channels: usize,
    ) -> Result<Self> {
        let inter_path = &(path / "inter_frame");
        Ok(Self {
            inter_norm: LayerNorm::new(&(path / "inter_norm"), channels)?,
            inter_frame: match config.inter_frame {
                InterFrame::Mlp => {
                    AcrossFrames::Mlp(Mlp::new(inter_path, frames, config.inter_frame_width)?)
                }
                InterFrame::Convolution => AcrossFrames::Convolution {
                    taps: Linear::new(inter_path, 3 * channels, channels)?,
                    dilation: (1 << number).min(frames as i64),
                },
            },
            intra_norm: LayerNorm::new(&(path / "intra_norm"), channels)?,
            intra_frame: Mlp::new(&(path / "intra_frame"), channels, config.intra_frame_width)?,
        })
    }

    /// # Shapes
    /// `sequence` and the result are `[batch, frames, channels]`.
    pub fn forward(&self, sequence: &Tensor) -> Result<Tensor> {
        let mixed =
            sequence.f_add(&self.inter_frame.forward(&self.inter_norm.forward(sequence)?)?)?;
        Ok(mixed.f_add(&self.intra_frame.forward(&self.intra_norm.forward(&mixed)?)?)?)
    }
}

#[derive(Debug)]
enum AcrossFrames {
    Mlp(Mlp),
    Convolution { taps: Linear, dilation: i64 },
}

impl AcrossFrames {
    fn forward(&self, sequence: &Tensor) -> Result<Tensor> {
        Ok(match self {
            Self::Mlp(mlp) => {
                mlp.forward(&sequence.f_transpose(1, 2)?.f_contiguous()?)?.f_transpose(1, 2)?
            }
            // One matrix product, which at these sizes is far quicker than torch's convolution.
            &Self::Convolution { ref taps, dilation } => {
                let shifted = |by: i64| sequence.f_constant_pad_nd([0, 0, by, -by]);
                let around = [&shifted(dilation)?, sequence, &shifted(-dilation)?];
                taps.forward(&Tensor::f_cat(&around, 2)?)?.f_gelu("none")?
            }
        })
    }
}

#[derive(Debug)]
struct Mlp {
    expand: Linear,
    project: Linear,
}

impl Mlp {
    fn new(path: &Path, width: usize, hidden: usize) -> Result<Self> {
        Ok(Self {
            expand: Linear::new(&(path / "expand"), width, hidden)?,
            project: Linear::new(&(path / "project"), hidden, width)?,
        })
    }

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.project.forward(&self.expand.forward(input)?.f_gelu("none")?)
    }
}

#[derive(Debug)]
struct LayerNorm {
    weight: Tensor,
    bias: Tensor,
}

impl LayerNorm {
    fn new(path: &Path, channels: usize) -> Result<Self> {
        let shape = [channels as i64];
        Ok(Self { weight: path.f_ones("weight", &shape)?, bias: path.f_zeros("bias", &shape)? })
    }

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let (weight, bias) = (Some(&self.weight), Some(&self.bias));
        Ok(input.f_layer_norm(self.weight.size(), weight, bias, 1e-5, true)?)
    }
}
