use super::outputs::{LOGITS, SCORES};
use graph::{Graph, Result, Value};

/// The layer that has a row for each class.
pub const CLASSIFIER: &str = "head.output";

/// With a width of 0, it is only a batch norm.
pub fn hidden_layer(graph: &mut Graph, features: Value, width: usize) -> Result<Value> {
    match width {
        0 => graph.batch_norm("head.norm", features),
        _ => graph.dense("head.hidden", features, width),
    }
}

pub fn classify(graph: &mut Graph, hidden: Value, classes: usize) -> Result<()> {
    let kept = graph.dropout(hidden)?;
    let logits = graph.linear(CLASSIFIER, kept, classes)?;
    graph.set_output(LOGITS, logits)?;
    let scores = graph.softmax(logits, 0)?;
    graph.set_output(SCORES, scores)
}
