use crate::size::Size;
use crate::{NetworkConfig, Result};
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

impl ModelConfig {
    /// Refuses sizes that are zero, absurd or at odds with each other.
    pub fn validate(&self) -> Result<()> {
        self.input.validate()?;
        self.network.validate(&self.input)?;
        Size::of(self, 0).check(self.input.draws)
    }
}
