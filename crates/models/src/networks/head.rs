use super::outputs::{LOGITS, SCORES};
use graph::{Graph, Result, Value};

/// The start of the name of any layer that has a row for each class.
pub const CLASSIFIER: &str = "head.output";

/// With a width of 0, it is only a batch norm.
pub fn hidden_layer(graph: &mut Graph, name: &str, features: Value, width: usize) -> Result<Value> {
    match width {
        0 => graph.batch_norm(&format!("{name}.norm"), features),
        _ => graph.dense(&format!("{name}.hidden"), features, width),
    }
}

pub fn classify(graph: &mut Graph, hidden: Value, classes: usize) -> Result<()> {
    let kept = graph.dropout(hidden)?;
    let logits = graph.linear(CLASSIFIER, kept, classes)?;
    graph.set_output(LOGITS, logits)?;
    let scores = graph.softmax(logits, 0)?;
    graph.set_output(SCORES, scores)
}
