//! Mixed precision, through the shim in `shim.cpp`. tch's own autocast is f16, and CUDA only.

unsafe extern "C" {
    safe fn pointnet2_set_bf16(enabled: bool);
}

/// Runs `forward` with this thread's matrix products in bf16, as `torch.autocast` does.
///
/// Weights, positions and the CPU's fused operation stay in f32.
pub fn with_bf16<T>(forward: impl FnOnce() -> T) -> T {
    struct Restore;
    impl Drop for Restore {
        fn drop(&mut self) {
            pointnet2_set_bf16(false);
        }
    }
    pointnet2_set_bf16(true);
    let _restore = Restore;
    forward()
}
