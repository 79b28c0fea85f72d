//! The operations as CUDA kernels, on torch's own memory and stream.
#![allow(unsafe_code, reason = "calls the CUDA driver and NVRTC")]

mod compile;
mod gpu;
mod launch;
#[cfg(test)]
mod tests;

pub use gpu::Gpu;
pub use launch::{sample, search};
