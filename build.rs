//! Links this package's executables to libtorch.

fn main() {
    torch_link::link_executables();
}
