//! The functions of `shim.cpp`.
#![allow(unsafe_code, reason = "foreign calls")]

use crate::Result;
use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::sync::{Mutex, PoisonError};
use tch::{Device, Kind, TchError, Tensor};

unsafe extern "C" {
    pub safe fn pointact_has_graphs() -> bool;
    fn pointact_record(
        gpu: i32,
        pool: *mut Pool,
        work: unsafe extern "C" fn(*mut c_void),
        context: *mut c_void,
        graph: *mut *mut c_void,
    ) -> *const c_char;
    fn pointact_replay(graph: *mut c_void) -> *const c_char;
    fn pointact_release(graph: *mut c_void);
    fn pointact_take_own_stream(gpu: i32) -> *const c_char;
    fn pointact_peak_bytes(gpu: i32, bytes: *mut i64) -> *const c_char;
}

/// Memory that graphs share. Zeros stand for one that is yet to be made.
pub type Pool = [u64; 2];

/// libtorch keeps a list of all graphs, and does not lock it.
static GRAPHS: Mutex<()> = Mutex::new(());

/// Recorded work of a GPU. It reads and writes the same memory every time.
pub struct Graph(*mut c_void);

impl Graph {
    /// Records what `work` queues, without running it. It must not wait for the GPU.
    pub fn record(gpu: usize, pool: &mut Pool, work: impl Fn() -> Result<()>) -> Result<Self> {
        unsafe extern "C" fn call(context: *mut c_void) {
            // SAFETY: this is the `body` below, which outlives the call and does not unwind.
            unsafe { (*context.cast::<&mut dyn FnMut()>())() }
        }
        assert!(pointact_has_graphs());
        let (mut graph, mut outcome) = (Self(ptr::null_mut()), Ok(Ok(())));
        let mut body: &mut dyn FnMut() = &mut || outcome = catch_unwind(AssertUnwindSafe(&work));
        let recorded = {
            let _only_user = GRAPHS.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: the pointers are to live values, and the shim keeps none of them.
            unsafe {
                checked(pointact_record(
                    gpu as i32,
                    pool,
                    call,
                    (&raw mut body).cast(),
                    &mut graph.0,
                ))
            }
        };
        outcome.unwrap_or_else(|panic| resume_unwind(panic)).and(recorded).map(|()| graph)
    }

    pub fn replay(&self) -> Result<()> {
        // SAFETY: the graph has been recorded.
        unsafe { checked(pointact_replay(self.0)) }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        if !self.0.is_null() {
            let _only_user = GRAPHS.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: this is its last use.
            unsafe { pointact_release(self.0) }
        }
    }
}

/// Gives the calling thread its own queue on a GPU, so that runs on several threads overlap there.
/// Call it before the thread makes any tensor. On the CPU it does nothing.
pub fn take_own_stream(device: Device) -> Result<()> {
    let Device::Cuda(gpu) = device else { return Ok(()) };
    // libtorch starts CUDA with the first tensor.
    let _ = Tensor::f_empty([1], (Kind::Float, device))?;
    // SAFETY: it takes a plain number.
    unsafe { checked(pointact_take_own_stream(gpu as i32)) }
}

/// The most memory that libtorch has held on a GPU.
pub fn peak_bytes(device: Device) -> Result<Option<u64>> {
    let Device::Cuda(gpu) = device else { return Ok(None) };
    let mut bytes = 0;
    // SAFETY: it writes one number.
    unsafe { checked(pointact_peak_bytes(gpu as i32, &mut bytes))? };
    Ok(Some(bytes as u64))
}

/// # Safety
/// `problem` is what this thread's last call of the shim returned.
unsafe fn checked(problem: *const c_char) -> Result<()> {
    if problem.is_null() {
        return Ok(());
    }
    // SAFETY: the shim keeps the text until its next call.
    Err(TchError::Torch(unsafe { CStr::from_ptr(problem) }.to_string_lossy().into()).into())
}
