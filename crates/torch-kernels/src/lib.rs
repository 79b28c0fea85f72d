//! Compiles CUDA kernels with NVRTC at first use, and launches them in libtorch's context and on
//! its current stream. Building needs no CUDA toolkit. Only Linux is supported.
//!
//! A kernel is declared as `KERNEL(name, Job, launch bounds...)`, and takes one struct, `job`.
//!
//! ```
//! use torch_kernels::Program;
//!
//! static FILL: Program = Program::new(
//!     &["struct Fill { float* values; };
//!        KERNEL(fill, Fill, 256) { job.values[threadIdx.x] = 1.0f; }"],
//!     &[],
//! );
//! // Given a tensor on GPU 0: `FILL.on(0)?.launch(c"fill", 1, 256, &tensor.data_ptr())`.
//! assert!(FILL.source().contains("threadIdx"));
//! ```
#![allow(unsafe_code, reason = "calls the CUDA driver and NVRTC")]

#[cfg(target_os = "linux")]
mod compile;
#[cfg(target_os = "linux")]
mod gpu;
#[cfg(target_os = "linux")]
mod nvrtc;

use std::ffi::{CStr, c_void};
use std::ptr;

/// Whether kernels can be launched on this operating system.
pub const SUPPORTED: bool = cfg!(target_os = "linux");

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a kernel could not be compiled or launched.
#[derive(Debug, thiserror::Error)]
#[error("CUDA: {0}")]
pub struct Error(String);

/// The source of some kernels, and what has been loaded of it.
pub struct Program {
    source: &'static [&'static str],
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "nothing compiles it"))]
    options: &'static [&'static str],
    #[cfg(target_os = "linux")]
    loaded: gpu::Loaded,
}

impl Program {
    /// The parts of `source` are joined in order. `options` are NVRTC's.
    pub const fn new(source: &'static [&'static str], options: &'static [&'static str]) -> Self {
        Self {
            source,
            options,
            #[cfg(target_os = "linux")]
            loaded: gpu::Loaded::new(std::collections::BTreeMap::new()),
        }
    }

    /// All of its source.
    pub fn source(&self) -> String {
        self.source.concat()
    }

    /// Its kernels on a GPU that libtorch already has a tensor on. The first call compiles them.
    #[cfg(not(target_os = "linux"))]
    pub fn on(&self, _gpu: usize) -> Result<&'static dyn Launcher> {
        Err(Error("kernels run only on Linux".into()))
    }
}

/// A program's kernels on a GPU, or in tests on an emulation of one.
pub trait Launcher: Send + Sync {
    /// # Safety
    /// As for [`launch`](#method.launch), with a `job` of `size` bytes.
    unsafe fn launch_bytes(
        &self,
        kernel: &CStr,
        blocks: usize,
        threads: usize,
        job: *const c_void,
        size: usize,
    ) -> Result<()>;
}

impl dyn Launcher + '_ {
    /// Queues a kernel on `blocks` blocks of `threads` threads.
    ///
    /// # Safety
    /// `job` is the kernel's struct, and its pointers are to enough memory on this device.
    pub unsafe fn launch<Job>(
        &self,
        kernel: &CStr,
        blocks: usize,
        threads: usize,
        job: &Job,
    ) -> Result<()> {
        // SAFETY: the caller vouches for `job`.
        unsafe {
            self.launch_bytes(kernel, blocks, threads, ptr::from_ref(job).cast(), size_of::<Job>())
        }
    }
}
