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

pub mod release;

use std::env;
use std::path::PathBuf;

/// The folder of libtorch's shared libraries, as torch-sys reports it to its direct dependents, or
/// as a dependency with a `links` key passes it on from [`link_executables`].
///
/// It is `None` on Windows, and in a package that is built without torch-sys.
pub fn library_folder() -> Option<PathBuf> {
    let reports = |name: &str| name.starts_with("DEP_") && name.ends_with("_LIBTORCH_LIB");
    env::vars_os()
        .find(|(name, _)| reports(&name.to_string_lossy()))
        .map(|(_, folder)| folder.into())
}

/// Compiles a C++ file on libtorch's headers into the static library `name`.
pub fn compile_shim(file: &str, name: &str) {
    println!("cargo::rerun-if-changed={file}");
    println!("cargo::rerun-if-env-changed=LIBTORCH_INCLUDE");
    // The same places as torch-sys, which does not report its headers.
    let root = (env::var_os("LIBTORCH_INCLUDE").map(PathBuf::from))
        .or_else(|| Some(library_folder()?.parent()?.to_owned()))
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
        .file(file)
        .compile(name);
}

/// Records libtorch's folder in the calling package's executables, and links all of libtorch.
///
/// On Linux, those executables then export no symbol of a static library.
pub fn link_executables() {
    link("rustc-link-arg");
}

/// The same for one binary, where the package's others are to start without libtorch.
pub fn link_binary(name: &str) {
    link(&format!("rustc-link-arg-bin={name}"));
}

/// Lets whatever cargo runs find libtorch, if it depends on the calling package: the tests of a
/// crate that needs no libtorch link it all the same, in a build where that package has it.
pub fn show_to_cargo() {
    // Cargo puts a search folder on the library path only if it lies in the build's own.
    #[cfg(unix)]
    if let (Some(folder), Some(own)) = (library_folder(), env::var_os("OUT_DIR")) {
        let link = PathBuf::from(own).join("libtorch");
        let _ = std::fs::remove_file(&link);
        if std::os::unix::fs::symlink(folder, &link).is_ok() {
            println!("cargo::rustc-link-search=native={}", link.display());
        }
    }
}

fn link(instruction: &str) {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(folder) = library_folder() else { return };
    println!("cargo::metadata=libtorch_lib={}", folder.display());
    // For all of them, since not every linker drops a library that only dead code needs.
    // `-Xlinker`, because `-Wl,` would split a path at its commas.
    for argument in ["-Xlinker", "-rpath", "-Xlinker", &folder.to_string_lossy()] {
        println!("cargo::rustc-link-arg={argument}");
    }
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // No symbol of libtorch.so is used, so the linker would drop it, and CUDA with it.
        println!("cargo::{instruction}=-Wl,--push-state,--no-as-needed,-ltorch,--pop-state");
        // Or libtorch would call an executable's unoptimised copies of C++'s inline functions, and
        // the linker would keep them, and libtorch for their sake, in one that has no use for it.
        println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
    }
}
