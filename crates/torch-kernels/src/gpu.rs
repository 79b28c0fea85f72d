//! Loads a program into torch's context, and launches its kernels on torch's stream.

use crate::{Error, Launcher, Program, Result};
use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use libloading::os::unix::Library;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::{Mutex, PoisonError};

/// From libtorch's stable C interface. It exists only where the CUDA backend is linked.
type CurrentStream = unsafe extern "C" fn(device: i32, stream: *mut sys::CUstream) -> i32;

pub type Loaded = Mutex<BTreeMap<usize, &'static Gpu>>;

pub struct Gpu {
    ordinal: i32,
    /// The device's primary context, which is the one that torch uses.
    context: sys::CUcontext,
    module: sys::CUmodule,
    current_stream: CurrentStream,
}

// SAFETY: the driver's handles may be used from any thread, and these are never released.
unsafe impl Send for Gpu {}
// SAFETY: as above.
unsafe impl Sync for Gpu {}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self(error.to_string())
    }
}

impl Program {
    /// Its kernels on a GPU that libtorch already has a tensor on. The first call compiles them.
    pub fn on(&self, gpu: usize) -> Result<&'static dyn Launcher> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&loaded) = loaded.get(&gpu) {
            return Ok(loaded);
        }
        let fresh = Box::leak(Box::new(Gpu::load(self, gpu as i32)?));
        Ok(*loaded.entry(gpu).or_insert(fresh))
    }
}

impl Gpu {
    fn load(program: &Program, ordinal: i32) -> Result<Self> {
        // SAFETY: the symbol has the type that libtorch's header gives it, the driver is asked
        // only once it is known to be there, and `code` is NVRTC's own output.
        unsafe {
            let current_stream = *(Library::this().get(b"aoti_torch_get_current_cuda_stream"))
                .map_err(|error| Error(format!("cannot ask libtorch for its stream: {error}")))?;
            if !sys::is_culib_present() {
                return Err(Error("there is no driver".into()));
            }
            let device = result::device::get(ordinal)?;
            let [major, minor] = [
                Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
            ]
            .map(|attribute| result::device::get_attribute(device, attribute));
            let code = program.compile(10 * major? + minor?)?;
            let context = result::primary_ctx::retain(device)?;
            let module = within(context, || result::module::load_data(code.as_ptr().cast()))?;
            Ok(Self { ordinal, context, module, current_stream })
        }
    }
}

impl Launcher for Gpu {
    unsafe fn launch_bytes(
        &self,
        kernel: &CStr,
        blocks: usize,
        threads: usize,
        job: *const c_void,
        _size: usize,
    ) -> Result<()> {
        let (grid, block) = ((blocks as u32, 1, 1), (threads as u32, 1, 1));
        let mut stream = ptr::null_mut();
        // SAFETY: the caller vouches for `job`, which the driver copies before it returns.
        unsafe {
            if (self.current_stream)(self.ordinal, &mut stream) != 0 {
                return Err(Error("libtorch has no stream for the device".into()));
            }
            within(self.context, || {
                let function = result::module::get_function(self.module, kernel.into())?;
                result::launch_kernel(function, grid, block, 0, stream, &mut [job.cast_mut()])
            })
        }
    }
}

/// The thread's context is also torch's current device, so it is put back afterwards.
unsafe fn within<T>(
    context: sys::CUcontext,
    work: impl FnOnce() -> std::result::Result<T, DriverError>,
) -> Result<T> {
    // SAFETY: the caller's context is retained.
    unsafe {
        sys::cuCtxPushCurrent_v2(context).result()?;
        let outcome = work();
        sys::cuCtxPopCurrent_v2(&mut ptr::null_mut()).result()?;
        Ok(outcome?)
    }
}
