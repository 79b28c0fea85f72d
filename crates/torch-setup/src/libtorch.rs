//! Recognises a libtorch that fits.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The version that the tch in `Cargo.lock` is written for.
pub const VERSION: &str = "2.11.0";

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Succeeds if `folder` is a libtorch, or a PyTorch package, of the right version.
pub fn check(folder: &Path) -> Result<()> {
    let header = ["include/torch/headeronly/version.h", OLDER_HEADER]
        .iter()
        .find_map(|header| fs::read_to_string(folder.join(header)).ok());
    let version = header
        .as_deref()
        .and_then(version_in)
        .with_context(|| format!("{} holds no libtorch", folder.display()))?;
    ensure!(version == VERSION, "{} is version {version}, not {VERSION}", folder.display());
    Ok(())
}

/// Where earlier releases state their version, read so that the message can name it.
const OLDER_HEADER: &str = "include/torch/csrc/api/include/torch/version.h";

fn version_in(header: &str) -> Option<String> {
    let part = |name: &str| {
        let definition = format!("#define TORCH_VERSION_{name} ");
        header.lines().find_map(|line| line.strip_prefix(&definition)).map(str::trim)
    };
    Some([part("MAJOR")?, part("MINOR")?, part("PATCH")?].join("."))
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

    fn check_header(path: &str, [major, minor, patch]: [u32; 3]) -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let header = folder.path().join(path);
        fs::create_dir_all(header.parent().unwrap()).unwrap();
        let text = format!(
            "#define TORCH_VERSION_MAJOR {major}\n#define TORCH_VERSION_MINOR {minor}\n\
             #define TORCH_VERSION_PATCH {patch}\n"
        );
        fs::write(header, text).unwrap();
        check(folder.path())
    }

    #[test]
    fn only_the_pinned_version_fits() {
        check_header("include/torch/headeronly/version.h", [2, 11, 0]).unwrap();
        let older = check_header(OLDER_HEADER, [2, 4, 1]).unwrap_err();
        assert!(older.to_string().ends_with("is version 2.4.1, not 2.11.0"));
        let unrelated = check_header("include/other.h", [2, 11, 0]).unwrap_err();
        assert!(unrelated.to_string().ends_with("holds no libtorch"));
    }
}
