//! Recognises a libtorch that fits.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use torch_link::release::installed_in;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Succeeds if `folder` is a libtorch, or a PyTorch package, of the `wanted` version.
pub fn check(folder: &Path, wanted: &str) -> Result<()> {
    let found =
        installed_in(folder).with_context(|| format!("{} holds no libtorch", folder.display()))?;
    ensure!(found == wanted, "{} is version {found}, not {wanted}", folder.display());
    Ok(())
}

/// Whether it has a CUDA backend. Our install for the CPU has only a link in that place.
pub fn has_cuda(folder: &Path) -> bool {
    let is_file = |name| folder.join(name).symlink_metadata().is_ok_and(|file| file.is_file());
    ["lib/libtorch_cuda.so", "lib/torch_cuda.dll"].into_iter().any(is_file)
}

/// The folder of the PyTorch that Python would import, found without importing it.
pub fn of_python() -> Option<PathBuf> {
    let script = "import importlib.util as u; print(u.find_spec('torch').origin)";
    let output = Command::new(PYTHON).args(["-c", script]).output().ok()?;
    let origin = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Path::new(origin.trim()).parent().map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use torch_link::release::{advice, locked_in};

    fn check_header(path: &str, [major, minor, patch]: [u32; 3]) -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let header = folder.path().join(path);
        fs::create_dir_all(header.parent().unwrap()).unwrap();
        let text = format!(
            "#define TORCH_VERSION_MAJOR {major}\n#define TORCH_VERSION_MINOR {minor}\n\
             #define TORCH_VERSION_PATCH {patch}\n"
        );
        fs::write(header, text).unwrap();
        check(folder.path(), "2.16.0")
    }

    #[test]
    fn only_the_wanted_version_fits() {
        check_header("include/torch/headeronly/version.h", [2, 16, 0]).unwrap();
        let older = check_header("include/torch/csrc/api/include/torch/version.h", [2, 4, 1]);
        assert!(older.unwrap_err().to_string().ends_with("is version 2.4.1, not 2.16.0"));
        let unrelated = check_header("include/other.h", [2, 16, 0]).unwrap_err();
        assert!(unrelated.to_string().ends_with("holds no libtorch"));
    }

    #[test]
    fn the_version_follows_the_lock_file() {
        let lock = "[[package]]\r\nname = \"torch-sys\"\r\nversion = \"0.24.0\"\r\n";
        assert_eq!(locked_in(lock), Some("2.11.0"));
        assert!(locked_in(include_str!("../../../Cargo.lock")).is_some());
        assert!(advice("2.11.0", "2.16.0").contains("cargo update tch --precise 0.24.0"));
        assert!(!advice("2.4.1", "2.16.0").contains("--precise"));
    }
}
