use serde::{Deserialize, Serialize};

/// Added to a variance by both norms, as in PyTorch.
pub const NORM_EPSILON: f64 = 1e-5;

/// What a [`Node`](crate::Node) computes. [`Graph`](crate::Graph) has a method for each, which
/// describes it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the methods that make them document them")]
pub enum Operation {
    Input { shape: Vec<usize> },
    Constant { shape: Vec<usize>, values: Vec<f32> },
    Learned { name: String, shape: Vec<usize> },
    Slice { axis: usize, start: i32, length: usize, step: usize },
    Reshape { shape: Vec<usize> },
    Concat { axis: usize },
    Transpose { axes: [usize; 2] },
    Linear { name: String, outputs: usize, bias: bool },
    BatchNorm { name: String },
    LayerNorm { name: String },
    Relu,
    Gelu,
    Abs,
    Dropout,
    Softmax { axis: usize },
    Add,
    Subtract,
    Multiply,
    MatMul,
    Reduce { reduction: Reduction, axis: usize },
    Sample { count: usize },
    Group { grouping: Grouping, radius: f32, neighbours: usize },
    Gather,
    PooledMlp { name: String, widths: Vec<usize> },
    Custom { name: String, shape: Vec<usize> },
}

/// What is kept of the values along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Reduction {
    Max,
    Sum,
    Mean,
}

/// Which of the points within the radius make a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    /// The nearest.
    KnnWithin,
    /// The first by index, as in the original PointNet++.
    BallQuery,
}

/// The inputs of [`Operation::PooledMlp`], by what they are.
#[derive(Clone, Copy, Debug)]
pub struct Pooled<T> {
    /// `[.., points, 3]`.
    pub points: T,
    /// `[.., points, channels]`.
    pub features: Option<T>,
    /// The centres and the members. With none, each cloud is one group about the origin.
    pub groups: Option<[T; 2]>,
}

impl<T: Copy> Pooled<T> {
    /// `None` if there are too few or too many.
    pub fn of(inputs: &[T]) -> Option<Self> {
        let (points, features, groups) = match *inputs {
            [points] => (points, None, None),
            [points, features] => (points, Some(features), None),
            [points, centres, members] => (points, None, Some([centres, members])),
            [points, features, centres, members] => {
                (points, Some(features), Some([centres, members]))
            }
            _ => return None,
        };
        Some(Self { points, features, groups })
    }
}

impl Operation {
    /// As a stored graph spells it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Input { .. } => "input",
            Self::Constant { .. } => "constant",
            Self::Learned { .. } => "learned",
            Self::Slice { .. } => "slice",
            Self::Reshape { .. } => "reshape",
            Self::Concat { .. } => "concat",
            Self::Transpose { .. } => "transpose",
            Self::Linear { .. } => "linear",
            Self::BatchNorm { .. } => "batch_norm",
            Self::LayerNorm { .. } => "layer_norm",
            Self::Relu => "relu",
            Self::Gelu => "gelu",
            Self::Abs => "abs",
            Self::Dropout => "dropout",
            Self::Softmax { .. } => "softmax",
            Self::Add => "add",
            Self::Subtract => "subtract",
            Self::Multiply => "multiply",
            Self::MatMul => "mat_mul",
            Self::Reduce { .. } => "reduce",
            Self::Sample { .. } => "sample",
            Self::Group { .. } => "group",
            Self::Gather => "gather",
            Self::PooledMlp { .. } => "pooled_mlp",
            Self::Custom { .. } => "custom",
        }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Learned { name, .. }
            | Self::Linear { name, .. }
            | Self::BatchNorm { name }
            | Self::LayerNorm { name }
            | Self::PooledMlp { name, .. }
            | Self::Custom { name, .. } => Some(name),
            _ => None,
        }
    }
}
