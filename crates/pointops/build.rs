//! Links this package's tests to libtorch, when they use it.

fn main() {
    #[cfg(feature = "tch")]
    {
        torch_link::link_executables();
        torch_link::show_to_cargo();
    }
}
