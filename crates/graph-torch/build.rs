//! Compiles the libtorch shim, and links this package's executables to libtorch.

fn main() {
    torch_link::compile_shim("src/torch/shim.cpp", "graph_torch_shim");
    torch_link::link_executables();
}
