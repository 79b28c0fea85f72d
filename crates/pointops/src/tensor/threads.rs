//! Runs Rust closures on libtorch's own threads.
//!
//! Those spin for milliseconds after each torch operation. A second pool would have to take the
//! cores from them every time that the work changed hands.
#![allow(unsafe_code, reason = "calls libtorch's C interface")]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

unsafe extern "C" {
    /// From libtorch's stable C interface.
    fn torch_parallel_for(
        begin: i64,
        end: i64,
        grain: i64,
        body: unsafe extern "C" fn(i64, i64, *mut c_void),
        context: *mut c_void,
    ) -> i32;
}

/// How many threads libtorch uses.
pub fn thread_count() -> usize {
    tch::get_num_threads().max(1) as usize
}

/// `work` of each task, in the tasks' order, whichever thread took it.
pub fn parallel_map<T: Send, R: Send>(tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let threads = thread_count().min(tasks.len());
    let mut results: Vec<_> = tasks.iter().map(|_| None).collect();
    let queue = Mutex::new(tasks.into_iter().zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        while let Some((task, result)) = next() {
            *result = Some(catch_unwind(AssertUnwindSafe(|| work(task))));
        }
    };
    let body: &(dyn Fn() + Sync) = &drain;
    // SAFETY: the call returns only when every thread has left `body`, which does not unwind.
    unsafe { torch_parallel_for(0, threads as i64, 1, run, (&raw const body).cast_mut().cast()) };
    // Nothing is left, unless libtorch could not start its threads.
    drain();
    results
        .into_iter()
        .flatten()
        .map(|result| result.unwrap_or_else(|p| resume_unwind(p)))
        .collect()
}

unsafe extern "C" fn run(_begin: i64, _end: i64, context: *mut c_void) {
    // SAFETY: `context` points at the `body` of a `parallel_map` that is still waiting.
    unsafe { (*context.cast::<&(dyn Fn() + Sync)>())() }
}
