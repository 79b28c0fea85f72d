//! Runs of sixteen numbers: the unit of every kernel, and one cache line.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};
use std::cell::RefCell;

pub const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Run(pub [f32; LANES]);

/// Numbers that start on a cache line.
#[derive(Clone, Debug, Default)]
pub struct Buffer(Vec<Run>);

impl Buffer {
    /// Its first `count` numbers, which hold whatever was left there.
    pub fn first(&mut self, count: usize) -> &mut [f32] {
        self.0.resize(self.0.len().max(count.div_ceil(LANES)), Run::zeroed());
        &mut bytemuck::cast_slice_mut(&mut self.0)[..count]
    }

    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

/// Lends this thread's spare buffers to work that does not wait for other threads.
pub fn with_scratch<T>(work: impl FnOnce(&mut [Buffer; 5]) -> T) -> T {
    thread_local!(static SCRATCH: RefCell<[Buffer; 5]> = RefCell::default());
    SCRATCH.with_borrow_mut(work)
}

/// The whole run that starts at `at`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &row[at..at + LANES])
}

#[inline(always)]
pub fn store<S: Simd>(run: f32x16<S>, row: &mut [f32], at: usize) {
    run.store_slice(&mut row[at..at + LANES]);
}

/// What is left after a row's whole runs, with zeros to make it one.
pub fn padded(rest: &[f32]) -> [f32; LANES] {
    let mut run = [0.0; LANES];
    run[..rest.len()].copy_from_slice(rest);
    run
}

/// Copies rows of `width` numbers out of rows that are padded to whole runs.
pub fn unpad(padded: &[f32], width: usize, output: &mut [f32]) {
    let rows = padded.chunks_exact(width.next_multiple_of(LANES));
    for (output, row) in output.chunks_exact_mut(width).zip(rows) {
        output.copy_from_slice(&row[..width]);
    }
}
