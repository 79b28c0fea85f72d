//! The names of a model's outputs. Any others are what its maps or streams make of a clip.

/// The features that the classifier sees.
pub const JOINT: &str = "joint";
/// Under attention fusion, each stream's mean weight.
pub const STREAM_WEIGHTS: &str = "stream_weights";
/// The classes' scores before the softmax, or a row of them for each branch that learns by itself.
pub const LOGITS: &str = "logits";
/// The classes' probabilities.
pub const SCORES: &str = "scores";
