//! Lets a binary that uses tch start with no library path set, and keeps CUDA linked into it.
//!
//! Cargo does not pass link arguments from a library to its dependents, so every package with
//! executables (binaries, examples, tests) needs `torch-sys` among its dependencies and this
//! in its `build.rs`:
//!
//! ```
//! torch_link::link_executables();
//! ```
#![allow(clippy::print_stdout, reason = "a build script speaks to cargo through stdout")]

use std::env;
use std::path::PathBuf;

/// The folder of libtorch's shared libraries, as torch-sys reports it to its direct dependents.
///
/// It is `None` on Windows, and in a package that is built without torch-sys.
pub fn library_folder() -> Option<PathBuf> {
    env::var_os("DEP_TCH_LIBTORCH_LIB").map(PathBuf::from)
}

/// Records libtorch's folder in the calling package's executables, and links all of libtorch.
pub fn link_executables() {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(folder) = library_folder() else { return };
    // `-Xlinker`, because `-Wl,` would split a path at its commas.
    for argument in ["-Xlinker", "-rpath", "-Xlinker", &folder.to_string_lossy()] {
        println!("cargo::rustc-link-arg={argument}");
    }
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // No symbol of libtorch.so is used, so the linker would drop it, and CUDA with it.
        println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch,--pop-state");
    }
}
