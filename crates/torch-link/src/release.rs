//! Which libtorch a release of tch is written for, and which one a folder holds.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Each torch-sys that the workspace accepts, with its libtorch.
const RELEASES: [(&str, &str); 4] =
    [("0.24.", "2.11.0"), ("0.26.", "2.13.0"), ("0.27.", "2.15.0"), ("0.28.", "2.16.0")];

/// Releases before 2.10 state their version only in the second.
const HEADERS: [&str; 2] =
    ["include/torch/headeronly/version.h", "include/torch/csrc/api/include/torch/version.h"];

/// The lock file that cargo has been told to use in place of the workspace's own.
pub fn other_lock_file() -> Option<PathBuf> {
    env::var_os("CARGO_RESOLVER_LOCKFILE_PATH").map(PathBuf::from)
}

/// The lock file of the workspace that this crate was built in.
pub fn lock_file() -> Option<PathBuf> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let own = folders.map(|folder| folder.join("Cargo.lock"));
    other_lock_file().into_iter().chain(own).find(|file| file.exists())
}

/// The libtorch for the torch-sys in a lock file's text.
pub fn locked_in(lock: &str) -> Option<&'static str> {
    let mut lines = lock.lines().skip_while(|line| *line != "name = \"torch-sys\"");
    let version = lines.nth(1)?.strip_prefix("version = \"")?;
    RELEASES.iter().find(|release| version.starts_with(release.0)).map(|release| release.1)
}

/// The libtorch for the locked torch-sys, or for the newest where none is locked.
pub fn wanted() -> &'static str {
    let lock = lock_file().and_then(|file| fs::read_to_string(file).ok());
    lock.and_then(|lock| locked_in(&lock)).unwrap_or(RELEASES[RELEASES.len() - 1].1)
}

/// The version of the libtorch or PyTorch package in `folder`.
pub fn installed_in(folder: &Path) -> Option<String> {
    let header = HEADERS.iter().find_map(|header| fs::read_to_string(folder.join(header)).ok())?;
    let part = |name: &str| {
        let definition = format!("#define TORCH_VERSION_{name} ");
        header.lines().find_map(|line| line.strip_prefix(&definition)).map(str::trim)
    };
    Some([part("MAJOR")?, part("MINOR")?, part("PATCH")?].join("."))
}

/// What to do about a `LIBTORCH` of version `found`, when the build needs `wanted`.
pub fn advice(found: &str, wanted: &str) -> String {
    let upgrade = format!(
        "LIBTORCH is libtorch {found}, but this pointact needs {wanted}. Point it at the `torch` \
         folder of PyTorch {wanted}, or unset it and build with `cargo torch`, which installs one."
    );
    let keep = RELEASES.iter().find(|release| release.1 == found).map(|(tch, _)| {
        format!(
            " To keep {found}, run `cargo update tch --precise {tch}0` in a checkout, and build \
             or install from there with --locked."
        )
    });
    upgrade + &keep.unwrap_or_default()
}
