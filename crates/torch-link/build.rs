//! torch-sys does not check a wheel's version, and would fail minutes later with pages of C++.
//! This script waits for no other, so it speaks first.

#[path = "src/release.rs"]
mod release;

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_CHECK_LOCK").is_none() {
        return;
    }
    // Not when LIBTORCH changes: that would rebuild every dependent, and torch-sys sees to them.
    if let Some(lock) = release::lock_file() {
        println!("cargo::rerun-if-changed={}", lock.display());
    }
    let found = env::var_os("LIBTORCH").and_then(|folder| release::installed_in(folder.as_ref()));
    let (wanted, bypassed) = (release::wanted(), env::var_os("LIBTORCH_BYPASS_VERSION_CHECK"));
    if let Some(found) = found.filter(|found| found != wanted && bypassed.is_none()) {
        println!("cargo::error={}", release::advice(&found, wanted));
    }
}
