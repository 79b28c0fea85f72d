//! Installs PyTorch's wheel into the user's cache.

use crate::backend::Backend;
use crate::libtorch::{PYTHON, check};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Only the C++ libraries are used, so any Python's wheel will do, whichever Python fetches it.
const ANY_PYTHON: [&str; 3] = ["--python-version", "3.12", "--only-binary=:all:"];

/// Returns the folder of libtorch, installing it first if it is not there yet.
pub fn into_user_cache(version: &str, backend: Backend) -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("no home folder; set LIBTORCH")?.join("pointact");
    let name = format!("torch-{version}-{}", backend.name());
    let packages = cache.join(&name);
    let libtorch = packages.join("torch");

    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    if check(&libtorch, version).is_ok() {
        return Ok(libtorch);
    }

    let what = match backend {
        Backend::Cuda => "with its CUDA libraries (about 3 GB)",
        Backend::Cpu => "for the CPU (about 0.5 GB)",
    };
    eprintln!("Downloading PyTorch {version} {what} with pip, once, to {}", packages.display());
    // Built aside and renamed, so that an interrupted install is never taken for a whole one.
    let partial = cache.join(format!("{name}.partial"));
    for stale in [&partial, &packages].into_iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    pip_install(&partial, &["--no-deps", &format!("torch=={version}")])?;
    #[cfg(target_os = "linux")]
    {
        let metadata = partial.join(format!("torch-{version}.dist-info/METADATA"));
        pip_install(&partial, &cuda_packages(&fs::read_to_string(metadata)?, backend))?;
        if backend == Backend::Cpu {
            drop_cuda_backend(&partial.join("torch/lib"))?;
        }
    }
    fs::rename(&partial, &packages)?;
    Ok(libtorch)
}

fn pip_install(folder: &Path, packages: &[impl AsRef<std::ffi::OsStr>]) -> Result<()> {
    let mut pip = Command::new(PYTHON);
    pip.args(["-m", "pip", "install", "--no-compile", "--no-cache-dir", "--target"]).arg(folder);
    pip.args(ANY_PYTHON).args(packages).stdout(std::io::stderr());
    let status = pip.status().with_context(|| format!("cannot run {PYTHON}"))?;
    ensure!(status.success(), "pip could not install PyTorch; its message is above");
    Ok(())
}

/// NVIDIA's libraries among a wheel's requirements. Its CPU library links two even with no GPU.
#[cfg(target_os = "linux")]
fn cuda_packages(metadata: &str, backend: Backend) -> Vec<String> {
    let lines = metadata.lines().filter_map(|line| line.strip_prefix("Requires-Dist: "));
    let needed = |package: &str| match (backend, package.strip_prefix("cuda-toolkit[")) {
        (Backend::Cpu, toolkit) => {
            Some(format!("cuda-toolkit[cudart,cupti]{}", toolkit?.split_once(']')?.1))
        }
        (Backend::Cuda, toolkit) => {
            (toolkit.is_some() || package.starts_with("nvidia-")).then(|| package.into())
        }
    };
    lines.filter_map(|line| needed(line.split(';').next()?)).collect()
}

/// libtorch.so asks for the CUDA backend, which asks for gigabytes of libraries that we left out.
/// The CPU library answers to that name instead, so binaries link just as with a full install.
#[cfg(target_os = "linux")]
fn drop_cuda_backend(libraries: &Path) -> Result<()> {
    let backend = libraries.join("libtorch_cuda.so");
    fs::remove_file(&backend)?;
    Ok(std::os::unix::fs::symlink("libtorch_cpu.so", backend)?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_nvidias_libraries_are_installed() {
        let metadata = "Requires-Dist: sympy>=1.13\n\
            Requires-Dist: cuda-toolkit[cudart,nvrtc]==13.2.2; platform_system == \"Linux\"\n\
            Requires-Dist: cuda-bindings<14; python_version < \"3.15\"\n\
            Requires-Dist: nvidia-cublas==13.4; platform_system == \"Linux\"\n";
        assert_eq!(cuda_packages(metadata, Backend::Cpu), ["cuda-toolkit[cudart,cupti]==13.2.2"]);
        assert_eq!(
            cuda_packages(metadata, Backend::Cuda),
            ["cuda-toolkit[cudart,nvrtc]==13.2.2", "nvidia-cublas==13.4"]
        );
    }
}
