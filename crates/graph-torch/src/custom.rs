use crate::Mode;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use tch::{TchError, Tensor};

type Code = dyn Fn(&[Tensor], Mode) -> Result<Tensor, TchError> + Send + Sync;

/// The tch code of a graph's [custom](graph::Graph::custom) operations, by name.
#[derive(Clone, Default)]
pub struct CustomOperations(BTreeMap<String, Arc<Code>>);

impl CustomOperations {
    /// Adds one. Its tensors have the batch as their first axis, and autograd follows it. Weights
    /// are inputs like any other: see [`graph::Graph::learned`].
    pub fn with(
        mut self,
        name: &str,
        code: impl Fn(&[Tensor], Mode) -> Result<Tensor, TchError> + Send + Sync + 'static,
    ) -> Self {
        self.0.insert(name.into(), Arc::new(code));
        self
    }

    pub(crate) fn get(&self, name: &str) -> graph::Result<&Code> {
        self.0.get(name).map(Arc::as_ref).ok_or_else(|| graph::Error::Custom(name.into()))
    }
}

impl fmt::Debug for CustomOperations {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}
