use crate::{Error, NetworkConfig, Result};
use clips::Recipe;
use graph::Graph;
use ndarray::Array3;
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
        self.graph(2).map(drop)
    }

    /// The whole network, from an input of its recipe to its [outputs](crate::outputs).
    pub fn graph(&self, classes: usize) -> Result<Graph> {
        self.input.validate()?;
        let graph = self.network.graph(&self.input, classes)?;
        graph.check_batch(self.input.draws)?;
        Ok(graph)
    }
}

/// The numbers of some inputs of a recipe, back to back.
pub fn batch(recipe: &Recipe, inputs: &[Array3<f32>]) -> Result<Vec<f32>> {
    let expected = recipe.shape();
    let mut values = Vec::with_capacity(inputs.iter().map(Array3::len).sum());
    for input in inputs {
        if input.shape() != expected {
            return Err(Error::Shape { expected, found: input.shape().into() });
        }
        values.extend_from_slice(input.as_standard_layout().as_slice().unwrap_or_default());
    }
    let finite = values.iter().fold(true, |all, value| all & value.is_finite());
    if finite { Ok(values) } else { Err(Error::NotFinite) }
}
