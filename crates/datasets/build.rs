//! This package needs no libtorch, but its tests link it in a build where pointops has `tch`.

fn main() {
    torch_link::link_executables();
}
