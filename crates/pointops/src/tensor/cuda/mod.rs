//! The operations as CUDA kernels, on torch's own memory and stream.
#![allow(unsafe_code, reason = "launches kernels")]

mod launch;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use launch::{launcher_for, sample, search};
