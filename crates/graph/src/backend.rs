use crate::{Graph, Result, Weights};
use std::fmt::Debug;

/// A place where graphs run: this crate's [`Device`](crate::Device), or libtorch's.
pub trait Backend: Debug + Send + Sync {
    /// Makes a graph ready to predict with these weights.
    fn load(&self, graph: &Graph, weights: &Weights) -> Result<Box<dyn Engine>>;
}

impl<T: Backend + ?Sized> Backend for std::sync::Arc<T> {
    fn load(&self, graph: &Graph, weights: &Weights) -> Result<Box<dyn Engine>> {
        T::load(self, graph, weights)
    }
}

/// A network that is ready to predict. Several threads may run it at once.
pub trait Engine: Debug + Send + Sync {
    /// Takes inputs back to back. For each it returns all of the graph's outputs, in their order.
    fn run(&self, inputs: &[f32]) -> Result<Vec<f32>>;

    /// How many inputs it is best given at a time.
    fn batch(&self) -> usize;
}
