//! Point cloud networks as graphs of a few operations. A graph is written once, and then runs on
//! the CPU here, trains with `graph-torch`, is stored with serde, or is exported to [ONNX](onnx).
//!
//! ```
//! use graph::{Backend, Device, Graph};
//!
//! // A PointNet for clouds of 64 points. Shapes are those of one input, with no batch.
//! let mut graph = Graph::new(&[64, 3])?;
//! let pooled = graph.pool_all("pointnet", graph.input(), None, &[32, 64])?;
//! let scores = graph.linear("classes", pooled, 10)?;
//! graph.set_output("scores", scores)?;
//!
//! let engine = Device::Cpu.load(&graph, &graph.first_weights(0))?;
//! let two_clouds = vec![0.5; 2 * 64 * 3];
//! assert_eq!(engine.run(&two_clouds)?.len(), 2 * 10);
//! # Ok::<(), graph::Error>(())
//! ```

mod backend;
mod builder;
mod error;
mod graph;
pub mod native;
pub mod onnx;
mod operation;
mod parameters;
mod shapes;

pub use backend::{Backend, Engine};
pub use builder::Groups;
pub use error::{Error, Result};
pub use graph::{Graph, Node, Value};
pub use native::Device;
pub use operation::{Grouping, NORM_EPSILON, Operation, Pooled, Reduction};
pub use parameters::{Parameter, Role, Weights, check_tensors};
