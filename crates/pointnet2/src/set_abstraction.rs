use crate::shared_mlp::{Groups, SharedMlp};
use crate::{Grouping, LevelConfig, Mode, Result};
use pointops::tensor::{ball_query, knn_within};
use tch::Tensor;
use tch::nn::Path;

/// Describes each centroid by the points around it.
#[derive(Debug)]
pub struct SetAbstraction {
    pub config: LevelConfig,
    grouping: Grouping,
    mlp: SharedMlp,
}

impl SetAbstraction {
    pub fn new(
        path: &Path,
        config: &LevelConfig,
        grouping: Grouping,
        features: usize,
    ) -> Result<Self> {
        let mlp = SharedMlp::new(path, features, &config.widths)?;
        Ok(Self { config: config.clone(), grouping, mlp })
    }

    /// The result is `[clouds, centroids, last width]`.
    pub fn forward(
        &self,
        points: &Tensor,
        features: Option<&Tensor>,
        centres: &Tensor,
        mode: Mode,
    ) -> Result<Tensor> {
        let LevelConfig { radius, neighbours, .. } = self.config;
        let near = match self.grouping {
            Grouping::KnnWithin => knn_within(points, centres, radius, neighbours)?,
            Grouping::BallQuery => ball_query(points, centres, radius, neighbours)?,
        };
        let members = &near.indices;
        drop(near.squared_distances);
        self.mlp.pool(&Groups { points, features, centres, members }, mode)
    }
}
