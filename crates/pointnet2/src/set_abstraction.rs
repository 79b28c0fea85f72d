use crate::shared_mlp::{Groups, SharedMlp};
use crate::{Grouping, LevelConfig, Mode, Result};
use pointops::tensor::{Clouds, ball_query, knn_within};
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
        // Sampling has checked the points already.
        let [cloud, queries] = [points, centres].map(|points| Clouds::from(points).known_finite());
        let near = match self.grouping {
            Grouping::KnnWithin => knn_within(cloud, queries, radius, neighbours)?,
            Grouping::BallQuery => ball_query(cloud, queries, radius, neighbours)?,
        };
        let members = &near.indices;
        drop(near.squared_distances);
        self.mlp.pool(&Groups { points, features, centres, members }, mode)
    }
}
