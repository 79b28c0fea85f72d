//! Finds the NVRTC that came with libtorch.

use crate::{Error, Result};
use libloading::Library;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, mem};

/// cudarc would panic on a library that is not there.
pub fn load() -> Result<()> {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        // The loader does not look in a wheel. Once loaded by its path, it is found by its name.
        for file in loaded_runtime().iter().flat_map(|runtime| files_near(runtime)) {
            // SAFETY: loading NVRTC runs nothing but its own initialisers.
            mem::forget(unsafe { Library::new(file) });
        }
        // SAFETY: as above.
        unsafe { cudarc::nvrtc::sys::is_culib_present() }
    });
    let missing = || Error("libnvrtc is neither near libcudart nor on the library path".into());
    FOUND.then_some(()).ok_or_else(missing)
}

fn loaded_runtime() -> Option<PathBuf> {
    let mapped = fs::read_to_string("/proc/self/maps").ok()?;
    let line = mapped.lines().find(|line| line.contains("/libcudart"))?;
    Some(line[line.find('/')?..].into())
}

/// CUDA 13's wheels and libtorch's archives keep NVRTC beside the runtime. CUDA 12's wheels have a
/// folder a package.
fn files_near(runtime: &Path) -> Vec<PathBuf> {
    let folders = [runtime.with_file_name(""), runtime.with_file_name("../../cuda_nvrtc/lib")];
    let files = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let is_nvrtc = |name: &str| {
        name.starts_with("libnvrtc") && name.contains(".so") && !name.contains(".alt.")
    };
    files.filter(|file| is_nvrtc(&file.file_name().to_string_lossy())).map(|f| f.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_found_in_the_wheels_of_cuda_12_and_13() {
        for [runtime, nvrtc, other] in [
            ["cu13/lib/libcudart.so.13", "cu13/lib/libnvrtc.so.13", "cu13/lib/libnvrtc.alt.so.13"],
            [
                "cuda_runtime/lib/libcudart.so.12",
                "cuda_nvrtc/lib/libnvrtc.so.12",
                "cuda_nvrtc/lib/libnvrtc_static.a",
            ],
        ] {
            let folder = tempfile::tempdir().unwrap();
            let [runtime, nvrtc, _] = [runtime, nvrtc, other].map(|name| {
                let path = folder.path().join("nvidia").join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(&path, "").unwrap();
                path.canonicalize().unwrap()
            });
            let found = files_near(&runtime).into_iter().map(|file| file.canonicalize().unwrap());
            assert!(found.eq([nvrtc]));
        }
    }
}
