use crate::set_abstraction::SetAbstraction;
use crate::shared_mlp::{Groups, SharedMlp};
use crate::{EncoderConfig, Error, Mode, Result};
use pointops::tensor::{Clouds, farthest_point_sample, gather};
use tch::nn::Path;
use tch::{Kind, Tensor};

/// One feature vector for each cloud.
#[derive(Debug)]
pub struct Encoder {
    levels: Vec<SetAbstraction>,
    global: SharedMlp,
    features: usize,
    known_finite: bool,
}

impl EncoderConfig {
    /// Builds an encoder for points with `features` channels besides x, y and z.
    pub fn init(&self, path: &Path, features: usize) -> Result<Encoder> {
        self.validate(i32::MAX as usize)?;
        let mut levels = Vec::new();
        let mut channels = features;
        for (number, level) in self.levels.iter().enumerate() {
            let path = path / "levels" / number;
            levels.push(SetAbstraction::new(&path, level, self.grouping, channels)?);
            channels = level.widths[level.widths.len() - 1];
        }
        let global = SharedMlp::new(&(path / "pointnet"), channels, &self.widths)?;
        Ok(Encoder { levels, global, features, known_finite: false })
    }
}

impl Encoder {
    /// Leaves it to the caller to refuse non-finite points, so that a GPU is never waited for.
    pub fn known_finite(self) -> Self {
        Self { known_finite: true, ..self }
    }

    /// # Shapes
    /// `points` is `f32` `[clouds, points, 3]` and `features` is `[clouds, points, features]`;
    /// the result is `[clouds, output width]`.
    pub fn forward(
        &self,
        points: &Tensor,
        features: Option<&Tensor>,
        mode: Mode,
    ) -> Result<Tensor> {
        self.check_shapes(points, features)?;
        let mut points = points.shallow_clone();
        let mut features = features.map(Tensor::shallow_clone);
        for (number, level) in self.levels.iter().enumerate() {
            let centres = match number {
                0 => {
                    let clouds = Clouds::from(&points);
                    let clouds = if self.known_finite { clouds.known_finite() } else { clouds };
                    gather(&points, &farthest_point_sample(clouds, level.config.centroids)?)?
                }
                // Sampling points that are already in farthest-first order picks their start.
                _ => points.f_narrow(1, 0, level.config.centroids as i64)?.f_contiguous()?,
            };
            features = Some(level.forward(&points, features.as_ref(), &centres, mode)?);
            points = centres;
        }

        // One group of everything, about the origin, so that positions stay absolute.
        let (clouds, count, _) = points.size3()?;
        let centres = &Tensor::f_zeros([clouds, 1, 3], (points.f_kind()?, points.device()))?;
        let members =
            &Tensor::f_arange(count, (Kind::Int64, points.device()))?.f_repeat([clouds, 1, 1])?;
        let everything = Groups { points: &points, features: features.as_ref(), centres, members };
        Ok(self.global.pool(&everything, mode)?.f_squeeze_dim(1)?)
    }

    fn check_shapes(&self, points: &Tensor, features: Option<&Tensor>) -> Result<()> {
        let (clouds, count) = match points.size()[..] {
            [clouds, count, 3] if clouds > 0 && count > 0 => (clouds, count),
            _ => {
                let expected = "[clouds, points, 3]".into();
                return Err(Error::Shape { role: "points", expected, found: points.size() });
            }
        };
        let expected = [clouds, count, self.features as i64];
        let found = features.map_or(vec![clouds, count, 0], Tensor::size);
        if found != expected {
            return Err(Error::Shape {
                role: "features",
                expected: format!("{expected:?}"),
                found,
            });
        }
        Ok(())
    }
}
