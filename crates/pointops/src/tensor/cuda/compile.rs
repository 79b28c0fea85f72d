//! Compiles the kernels with the NVRTC that came with libtorch.

use crate::{Error, Result};
use cudarc::nvrtc::{result, sys};
use libloading::Library;
use std::ffi::CString;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, mem};

const SOURCE: &str = include_str!("kernels.cu");

/// Machine code for one architecture, such as 90 for sm_90. Unlike PTX, it loads on a driver that
/// is older than NVRTC.
pub fn compile(architecture: i32) -> Result<Vec<u8>> {
    // cudarc panics on a library that is not there.
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        load_bundled_nvrtc();
        // SAFETY: loading NVRTC runs nothing but its own initialisers.
        unsafe { sys::is_culib_present() }
    });
    if !*FOUND {
        return Err(Error::Cuda(
            "libnvrtc is neither beside libcudart nor on the library path".into(),
        ));
    }
    let failed = |error: result::NvrtcError| Error::Cuda(format!("NVRTC failed: {error}"));
    let source = CString::new(SOURCE).map_err(|error| Error::Cuda(error.to_string()))?;
    let program = result::create_program(&source, Some(c"kernels.cu")).map_err(failed)?;
    let target = format!("--gpu-architecture=sm_{architecture}");
    // SAFETY: `program` and its source live until the last line, and `code` has the size asked for.
    unsafe {
        let code = match result::compile_program(program, &[&target, "--fmad=false", "--std=c++17"])
        {
            Ok(()) => machine_code(program).map_err(failed),
            Err(error) => {
                let log = result::get_program_log(program).unwrap_or_default();
                let log: Vec<_> = log.into_iter().flat_map(|letter| letter.to_ne_bytes()).collect();
                Err(Error::Cuda(format!(
                    "{error} for sm_{architecture}: {}",
                    String::from_utf8_lossy(&log)
                )))
            }
        };
        result::destroy_program(program).map_err(failed)?;
        code
    }
}

unsafe fn machine_code(
    program: sys::nvrtcProgram,
) -> std::result::Result<Vec<u8>, result::NvrtcError> {
    let mut size = 0;
    // SAFETY: the caller's program is compiled, and `code` has the size that NVRTC asks for.
    unsafe {
        sys::nvrtcGetCUBINSize(program, &mut size).result()?;
        let mut code = vec![0u8; size];
        sys::nvrtcGetCUBIN(program, code.as_mut_ptr().cast()).result()?;
        Ok(code)
    }
}

/// PyTorch's wheel keeps NVRTC beside the CUDA runtime, where the loader does not look. Once it is
/// loaded by its path, it is found by its name.
fn load_bundled_nvrtc() -> Option<()> {
    let mapped = fs::read_to_string("/proc/self/maps").ok()?;
    let line = mapped.lines().find(|line| line.contains("/libcudart"))?;
    for file in fs::read_dir(Path::new(&line[line.find('/')?..]).parent()?).ok()?.flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if name.starts_with("libnvrtc") && name.contains(".so") && !name.contains(".alt.") {
            // SAFETY: as for any other copy of NVRTC.
            mem::forget(unsafe { Library::new(file.path()) });
        }
    }
    Some(())
}
