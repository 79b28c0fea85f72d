//! Installs the pinned PyTorch wheel into the user's cache.

use crate::libtorch::{PYTHON, VERSION, check};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The Linux wheel's CPU library links these two, even where there is no GPU.
const CUDA_RUNTIME: [&str; 2] = ["nvidia-cuda-runtime==13.0.96", "nvidia-cuda-cupti==13.0.85"];

/// Returns the folder of libtorch, installing it first if it is not there yet.
pub fn into_user_cache() -> Result<PathBuf> {
    let linux = cfg!(target_os = "linux");
    let cuda = linux && has_nvidia_driver();
    let cache = dirs::cache_dir().context("no home folder; set LIBTORCH")?.join("pointact");
    let name = format!("torch-{VERSION}-{}", if cuda { "cuda" } else { "cpu" });
    let packages = cache.join(&name);
    let libtorch = packages.join("torch");

    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    if check(&libtorch).is_ok() {
        return Ok(libtorch);
    }

    let what = if cuda { "with its CUDA libraries (about 3 GB)" } else { "(about 0.5 GB)" };
    eprintln!("Downloading PyTorch {VERSION} {what} with pip, once, to {}", packages.display());
    // Built aside and renamed, so that an interrupted install is never taken for a whole one.
    let partial = cache.join(format!("{name}.partial"));
    for stale in [&partial, &packages].into_iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    let mut pip = Command::new(PYTHON);
    pip.args(["-m", "pip", "install", "--no-compile", "--no-cache-dir", "--target"]).arg(&partial);
    pip.arg(format!("torch=={VERSION}")).stdout(std::io::stderr());
    if !cuda {
        pip.arg("--no-deps").args(if linux { &CUDA_RUNTIME[..] } else { &[] });
    }
    let status = pip.status().with_context(|| format!("cannot run {PYTHON}"))?;
    ensure!(status.success(), "pip could not install PyTorch {VERSION}; its message is above");
    #[cfg(target_os = "linux")]
    if !cuda {
        drop_cuda_backend(&partial.join("torch/lib"))?;
    }
    fs::rename(&partial, &packages)?;
    Ok(libtorch)
}

fn has_nvidia_driver() -> bool {
    // The second is where WSL keeps it.
    ["/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1"].iter().any(|path| Path::new(path).exists())
}

/// libtorch.so asks for the CUDA backend, which asks for gigabytes of libraries that we left out.
/// The CPU library answers to that name instead, so binaries link just as with a full install.
#[cfg(target_os = "linux")]
fn drop_cuda_backend(libraries: &Path) -> Result<()> {
    let backend = libraries.join("libtorch_cuda.so");
    fs::remove_file(&backend)?;
    Ok(std::os::unix::fs::symlink("libtorch_cpu.so", backend)?)
}
