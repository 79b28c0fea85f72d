//! Links `pointact-torch` to libtorch, and leaves `pointact` without it.

fn main() {
    #[cfg(feature = "train")]
    torch_link::link_binary("pointact-torch");
}
