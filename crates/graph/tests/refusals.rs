//! A stored graph is untrusted input.

use graph::{Backend, Device, Graph, onnx};

fn refusal(nodes: &str) -> String {
    let input = r#"{"op": "input", "shape": [2, 8, 3], "inputs": []}"#;
    let stored = format!(r#"{{"nodes": [{input}, {nodes}], "outputs": []}}"#);
    serde_json::from_str::<Graph>(&stored).unwrap_err().to_string()
}

#[test]
fn a_node_that_does_not_fit_is_named_with_its_cause() {
    let sample = r#"{"op": "sample", "count": 4, "inputs": [0]}"#;
    let fewer = r#"{"op": "slice", "axis": 1, "start": 0, "length": 4, "step": 1, "inputs": [0]}"#;
    let linear = r#"{"op": "linear", "name": "a", "outputs": 3, "bias": true, "inputs": [0]}"#;
    for (nodes, expected) in [
        (r#"{"op": "relu", "inputs": [1]}"#, "node 1, `relu` of [[]]: it must take earlier nodes"),
        (r#"{"op": "add", "inputs": [0]}"#, "another number of inputs"),
        (r#"{"op": "softmax", "axis": 3, "inputs": [0]}"#, "no such axis"),
        (r#"{"op": "reshape", "shape": [47], "inputs": [0]}"#, "another count of numbers"),
        (r#"{"op": "sample", "count": 9, "inputs": [0]}"#, "more points than there are"),
        (r#"{"op": "gather", "inputs": [0, 0]}"#, "indices go last"),
        (&format!(r#"{sample}, {{"op": "relu", "inputs": [1]}}"#), "indices go last"),
        (&format!(r#"{sample}, {fewer}, {{"op": "gather", "inputs": [2, 1]}}"#), "of other clouds"),
        (&format!("{linear}, {linear}"), "there is a tensor `a.weight` already"),
        (&linear.replace(r#""a""#, r#""\u001b[2J""#), "a name is words of ASCII"),
        (&linear.replace('3', "100000000"), "numbers in one tensor, which is past the limit"),
        (
            r#"{"op": "learned", "name": "a", "shape": [1073741824, 1073741824, 16], "inputs": []}"#,
            "past the limit",
        ),
    ] {
        let message = refusal(nodes);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn small_graphs_cannot_ask_for_endless_work_or_memory() {
    let mut graph = Graph::new(&[1, 1]).unwrap();
    let column = graph.slice(graph.input(), 0, 0..11_000).unwrap();
    let square = graph.slice(column, 1, 0..11_000).unwrap();
    assert!(graph.mat_mul(square, square).unwrap_err().to_string().contains("multiplications"));

    let copies = [(); 3].map(|()| graph.abs(square).unwrap());
    let sums = copies.map(|copy| graph.sum(copy, 0).unwrap());
    let all = graph.concat(&sums, 0).unwrap();
    graph.set_output("all", all).unwrap();
    let refusal = Device::Cpu.load(&graph, &graph.first_weights(0)).unwrap_err();
    assert!(refusal.to_string().contains("numbers at once"), "{refusal}");
}

#[test]
fn a_custom_operation_says_why_it_neither_runs_nor_exports() {
    let mut graph = Graph::new(&[4]).unwrap();
    let sine = graph.custom("sine", &[graph.input()], &[4]).unwrap();
    graph.set_output("sine", sine).unwrap();
    let weights = graph.first_weights(0);
    for error in [
        Device::Cpu.load(&graph, &weights).unwrap_err(),
        onnx::export(&graph, &weights, 1, "sine", &[]).unwrap_err(),
    ] {
        assert!(error.to_string().contains("operation `sine` is tch code"));
    }
}
