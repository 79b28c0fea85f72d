//! From a program's source to machine code.

use crate::{Error, Program, Result, nvrtc};
use cudarc::nvrtc::{result, sys};
use std::ffi::CString;

const PRELUDE: &str = "#define KERNEL(name, Job, ...) extern \"C\" __global__ void \
    __launch_bounds__(__VA_ARGS__) name(const __grid_constant__ Job job)\n#line 1\n";

impl Program {
    /// Machine code for one architecture, such as 90 for sm_90. Unlike PTX, it loads on a driver
    /// that is older than NVRTC.
    pub fn compile(&self, architecture: i32) -> Result<Vec<u8>> {
        nvrtc::load()?;
        let failed = |error: result::NvrtcError| Error(format!("NVRTC failed: {error}"));
        let source = CString::new(PRELUDE.to_owned() + &self.source());
        let source = source.map_err(|error| Error(error.to_string()))?;
        let program = result::create_program(&source, Some(c"kernels.cu")).map_err(failed)?;
        let target = format!("--gpu-architecture=sm_{architecture}");
        let options = [&[&target, "--std=c++17"], self.options].concat();
        // SAFETY: `program` and its source live until the last line.
        unsafe {
            let code = match result::compile_program(program, &options) {
                Ok(()) => machine_code(program).map_err(failed),
                Err(error) => {
                    let log = result::get_program_log(program).unwrap_or_default();
                    let log: Vec<_> = log.into_iter().flat_map(|c| c.to_ne_bytes()).collect();
                    let log = String::from_utf8_lossy(&log);
                    Err(Error(format!("{error} for sm_{architecture}: {log}")))
                }
            };
            result::destroy_program(program).map_err(failed)?;
            code
        }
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
