//! Loads the kernels into torch's context, and launches them on its stream.

use super::compile::compile;
use super::launch::{KERNELS, Kernel, Launcher};
use crate::{Error, Result};
use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use libloading::os::unix::Library;
use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};
use tch::{Device, Tensor};

/// From libtorch's stable C interface. It exists only where the CUDA backend is linked.
type CurrentStream = unsafe extern "C" fn(device: i32, stream: *mut sys::CUstream) -> i32;

pub struct Gpu {
    ordinal: i32,
    /// The device's primary context, which is the one that torch uses.
    context: sys::CUcontext,
    functions: Vec<sys::CUfunction>,
    current_stream: CurrentStream,
}

// SAFETY: the driver's handles may be used from any thread, and these are never released.
unsafe impl Send for Gpu {}
// SAFETY: as above.
unsafe impl Sync for Gpu {}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self::Cuda(error.to_string())
    }
}

impl Gpu {
    /// The GPU that a tensor is on, if any. The first use of each compiles the kernels.
    pub fn of(tensor: &Tensor) -> Result<Option<Arc<Self>>> {
        static LOADED: Mutex<BTreeMap<usize, Arc<Gpu>>> = Mutex::new(BTreeMap::new());
        let Device::Cuda(ordinal) = tensor.device() else { return Ok(None) };
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let std::collections::btree_map::Entry::Vacant(slot) = loaded.entry(ordinal) {
            slot.insert(Arc::new(Self::load(ordinal as i32)?));
        }
        Ok(loaded.get(&ordinal).cloned())
    }

    fn load(ordinal: i32) -> Result<Self> {
        // SAFETY: a tensor is on this device, so the driver is there and initialised. The symbol has
        // the type that libtorch's header gives it, and `code` is NVRTC's own output.
        unsafe {
            let current_stream = *(Library::this().get(b"aoti_torch_get_current_cuda_stream"))
                .map_err(|error| {
                    Error::Cuda(format!("cannot ask libtorch for its stream: {error}"))
                })?;
            let device = result::device::get(ordinal)?;
            let major = result::device::get_attribute(
                device,
                Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            )?;
            let minor = result::device::get_attribute(
                device,
                Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
            )?;
            let code = compile(10 * major + minor)?;
            let context = result::primary_ctx::retain(device)?;
            let functions = within(context, || {
                let module = result::module::load_data(code.as_ptr().cast())?;
                KERNELS
                    .iter()
                    .map(|&name| result::module::get_function(module, name.into()))
                    .collect()
            })?;
            Ok(Self { ordinal, context, functions, current_stream })
        }
    }
}

impl Launcher for Gpu {
    unsafe fn launch<Job>(
        &self,
        kernel: Kernel,
        blocks: usize,
        threads: usize,
        job: &Job,
    ) -> Result<()> {
        let (grid, block) = ((blocks as u32, 1, 1), (threads as u32, 1, 1));
        let mut stream = ptr::null_mut();
        // SAFETY: the caller vouches for `job`, which the driver copies before it returns.
        unsafe {
            if (self.current_stream)(self.ordinal, &mut stream) != 0 {
                return Err(Error::Cuda("libtorch has no stream for the device".into()));
            }
            let (function, job) =
                (self.functions[kernel as usize], ptr::from_ref(job).cast_mut().cast());
            within(self.context, || {
                result::launch_kernel(function, grid, block, 0, stream, &mut [job])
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
