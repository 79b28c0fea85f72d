//! What a whole process costs.
#![allow(unsafe_code, reason = "std does not report a child's memory")]

use anyhow::{Result, ensure};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Cost {
    pub seconds: f64,
    pub peak_megabytes: i64,
}

pub fn cost(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).spawn()?.id();
    // SAFETY: `rusage` is plain numbers, and both pointers are to locals.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (-1, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.cast_signed(), &raw mut status, 0, &raw mut usage);
        (status, usage)
    };
    ensure!(status == 0, "{command:?} failed");
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), peak_megabytes: usage.ru_maxrss / 1024 })
}
