//! What concerns the whole process, and so is no library's to do.
#![allow(unsafe_code, reason = "mallopt, sysconf and _exit are C functions")]

/// By default each large tensor is mapped afresh, and the kernel clears its pages on every step.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both are plain numbers, and no other thread has started yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 512 << 20);
    }
}

/// This process's share of the machine's cores, if a launcher has started several on it.
pub fn share_of_cores() -> Option<u16> {
    let ranks =
        ["OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"].map(std::env::var).into_iter().flatten();
    let ranks: usize = ranks.flat_map(|ranks| ranks.parse()).find(|&ranks| ranks > 1)?;
    // A rank that is bound to some cores has those to itself.
    let allowed = std::thread::available_parallelism().ok()?.get();
    let share = online_cores().unwrap_or(allowed) / ranks;
    share.clamp(1, allowed).try_into().ok()
}

/// All of the machine's, whichever this process may use.
fn online_cores() -> Option<usize> {
    cfg_select! {
        // SAFETY: it takes a plain number.
        unix => unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.try_into().ok(),
        _ => None,
    }
}

/// Skips libtorch's destructors, which take longer than labelling a clip and would pull it from
/// under any thread that still uses it. Output is written a line at a time, so none is waiting.
pub fn exit(status: i32) -> ! {
    // SAFETY: it takes a plain number, and may be called from any thread.
    unsafe { libc::_exit(status) }
}
