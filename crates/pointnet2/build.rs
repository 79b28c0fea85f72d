//! Compiles the libtorch shim, and links this package's executables to libtorch.

use std::env;
use std::path::PathBuf;

const SHIM: &str = "src/torch/shim.cpp";

fn main() {
    println!("cargo::rerun-if-changed={SHIM}");
    println!("cargo::rerun-if-env-changed=LIBTORCH_INCLUDE");
    // The same places as torch-sys, which does not report its headers.
    let root = (env::var_os("LIBTORCH_INCLUDE").map(PathBuf::from))
        .or_else(|| Some(torch_link::library_folder()?.parent()?.to_owned()))
        .or_else(|| env::var_os("LIBTORCH").map(PathBuf::from))
        .expect("LIBTORCH must name libtorch's folder");
    cc::Build::new()
        .cpp(true)
        .std("c++20")
        // It only forwards calls, and torch's headers take far longer to compile optimised.
        .opt_level(0)
        .warnings(false)
        .include(root.join("include"))
        .include(root.join("include/torch/csrc/api/include"))
        .file(SHIM)
        .compile("pointnet2_shim");
    torch_link::link_executables();
}
