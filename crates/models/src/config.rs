use crate::{PointMapNetConfig, Result};
use clips::Recipe;
use serde::{Deserialize, Serialize};

/// All that is needed to build a model, but for its classes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    /// How a clip becomes the network's input.
    pub input: Recipe,
    /// The network's kind and sizes.
    pub network: NetworkConfig,
}

/// A network's kind and sizes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "architecture", rename_all = "lowercase")]
#[non_exhaustive]
pub enum NetworkConfig {
    /// Appearance and motion maps over a PointNet++ of each frame.
    PointMapNet(PointMapNetConfig),
}

impl ModelConfig {
    /// Refuses sizes that are zero, absurd or at odds with each other.
    pub fn validate(&self) -> Result<()> {
        self.input.validate()?;
        let NetworkConfig::PointMapNet(network) = &self.network;
        network.validate(&self.input)
    }
}
