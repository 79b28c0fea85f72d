//! Tunes glibc's allocator, which is the whole process's and so no library's to set.
#![allow(unsafe_code, reason = "mallopt is a C function")]

/// By default each large tensor is mapped afresh, and the kernel clears its pages on every step.
pub fn keep_what_is_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both are plain numbers, and no other thread has started yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 512 << 20);
    }
}
