//! Runs a program's CUDA kernels on the CPU, for tests on machines with no GPU. It needs `c++`,
//! and panics where a GPU would fail.
//!
//! ```
//! static FILL: torch_kernels::Program = torch_kernels::Program::new(
//!     &["struct Fill { int* values; }; KERNEL(fill, Fill, 32) { job.values[threadIdx.x] = 7; }"],
//!     &[],
//! );
//! let mut values = [0; 32];
//! // SAFETY: the job is one pointer, to a value for each thread.
//! unsafe { kernel_emulator::emulate(&FILL, 900).launch(c"fill", 1, 32, &values.as_mut_ptr())? };
//! assert_eq!(values, [7; 32]);
//! # Ok::<(), torch_kernels::Error>(())
//! ```
#![allow(unsafe_code, reason = "loads and calls compiled code")]

use libloading::Library;
use std::ffi::{CStr, c_void};
use std::fs;
use std::process::Command;
use torch_kernels::{Launcher, Program, Result};

struct Emulator(Library);

/// Builds the kernels as they would be built for `architecture`, which is `__CUDA_ARCH__`.
pub fn emulate(program: &Program, architecture: u32) -> &'static dyn Launcher {
    let folder = tempfile::tempdir().unwrap();
    let [source, library] = ["kernels.cpp", "kernels.so"].map(|name| folder.path().join(name));
    fs::write(&source, include_str!("emulation.cpp").to_owned() + &program.source()).unwrap();
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++20", "-O2", "-ffp-contract=off", "-fno-strict-aliasing", "-shared"]);
    compiler.args(["-fPIC", &format!("-D__CUDA_ARCH__={architecture}"), "-o"]);
    assert!(compiler.args([&library, &source]).status().unwrap().success());
    // SAFETY: it is our own code.
    Box::leak(Box::new(Emulator(unsafe { Library::new(library) }.unwrap())))
}

impl Launcher for Emulator {
    unsafe fn launch_bytes(
        &self,
        kernel: &CStr,
        blocks: usize,
        threads: usize,
        job: *const c_void,
        size: usize,
    ) -> Result<()> {
        type Kernel = unsafe extern "C" fn(u32, u32, *const c_void, usize) -> bool;
        // SAFETY: that is the type which `KERNEL` gives it, and the caller vouches for `job`.
        let sound = unsafe {
            let function = self.0.get::<Kernel>(kernel.to_bytes()).unwrap();
            function(blocks as u32, threads as u32, job, size)
        };
        assert!(sound, "{kernel:?} on {blocks} blocks of {threads}");
        Ok(())
    }
}
