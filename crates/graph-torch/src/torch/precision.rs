//! Quicker matrix products, through the shim in `shim.cpp`. tch's own autocast is f16, and CUDA only.

use std::sync::{Mutex, PoisonError};

unsafe extern "C" {
    safe fn graph_torch_set_bf16(enabled: bool);
    safe fn graph_torch_set_tf32(enabled: bool);
}

/// Runs `forward` with this thread's matrix products in bf16, as `torch.autocast` does.
///
/// Weights, positions and the fused operation stay in f32.
pub fn with_bf16<T>(forward: impl FnOnce() -> T) -> T {
    switched_on(|enabled| graph_torch_set_bf16(enabled), forward)
}

/// Runs `work` with a GPU's `f32` matrix products on its tensor cores.
///
/// libtorch has one switch for all threads, so it is on until the last of their calls has ended.
pub fn with_tf32<T>(work: impl FnOnce() -> T) -> T {
    static CALLS: Mutex<usize> = Mutex::new(0);
    let count = |begins: bool| {
        let mut calls = CALLS.lock().unwrap_or_else(PoisonError::into_inner);
        *calls = if begins { *calls + 1 } else { *calls - 1 };
        graph_torch_set_tf32(*calls > 0);
    };
    switched_on(count, work)
}

fn switched_on<T>(switch: fn(bool), work: impl FnOnce() -> T) -> T {
    struct Restore(fn(bool));
    impl Drop for Restore {
        fn drop(&mut self) {
            self.0(false);
        }
    }
    switch(true);
    let _restore = Restore(switch);
    work()
}
