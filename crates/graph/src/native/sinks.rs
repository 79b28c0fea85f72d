//! What becomes of a product's sums.

use super::format::{Format, Lanes};
use super::runs::{LANES, load, store};
use fearless_simd::prelude::*;

pub trait Sink {
    /// Takes the sums of some rows from `row` on, and some runs of outputs from `run` on.
    fn take<F: Format, const ROWS: usize, const RUNS: usize>(
        &mut self,
        format: F,
        row: usize,
        run: usize,
        sums: [[Lanes<F>; RUNS]; ROWS],
    );
}

/// Evaluates `$body` with each `$index` below `$count`, which is six at most. The compiler would
/// leave a loop with so large a body rolled, and so keep the sums in memory.
macro_rules! unrolled {
    ($index:ident < $count:expr => $body:expr) => {
        unrolled!($index < $count => $body, 0 1 2 3 4 5)
    };
    ($index:ident < $count:expr => $body:expr, $($number:literal)*) => {{
        $(let $index = std::convert::identity::<usize>($number); if $index < $count { $body })*
    }};
}

/// Rows of whole runs in `f32`, which are set or added to.
pub struct Padded<'a, const ADD: bool> {
    pub rows: &'a mut [f32],
    pub stride: usize,
}

impl<const ADD: bool> Sink for Padded<'_, ADD> {
    #[inline(always)]
    fn take<F: Format, const ROWS: usize, const RUNS: usize>(
        &mut self,
        format: F,
        row: usize,
        run: usize,
        sums: [[Lanes<F>; RUNS]; ROWS],
    ) {
        unrolled!(at < ROWS => {
            let places = &mut self.rows[(row + at) * self.stride + run * LANES..][..RUNS * LANES];
            for (run, sum) in sums[at].into_iter().enumerate() {
                let sum = if ADD { sum + load(format.simd(), places, run * LANES) } else { sum };
                store(sum, places, run * LANES);
            }
        });
    }
}

/// The next layer's rows, after a ReLU and in the product's own format.
pub struct Hidden<'a> {
    pub words: &'a mut [f32],
    pub stride: usize,
}

impl Sink for Hidden<'_> {
    #[inline(always)]
    fn take<F: Format, const ROWS: usize, const RUNS: usize>(
        &mut self,
        format: F,
        row: usize,
        run: usize,
        sums: [[Lanes<F>; RUNS]; ROWS],
    ) {
        unrolled!(at < ROWS => {
            let first = (row + at) * self.stride + run * F::WORDS;
            let words = &mut self.words[first..][..RUNS * F::WORDS];
            for (run, sum) in sums[at].into_iter().enumerate() {
                format.store(super::activation::relu(sum), words, run);
            }
        });
    }
}

/// Each group's maximum so far, in whole runs. Starting those at zero is the ReLU.
pub struct Maxima<'a> {
    pub maxima: &'a mut [f32],
    pub stride: usize,
    /// For each row. They never fall.
    pub groups: &'a [u32],
}

impl Maxima<'_> {
    #[inline(always)]
    fn raise<S: Simd, const RUNS: usize>(
        &mut self,
        group: u32,
        run: usize,
        sums: [fearless_simd::f32x16<S>; RUNS],
    ) {
        let maxima = &mut self.maxima[group as usize * self.stride + run * LANES..][..RUNS * LANES];
        for (run, sum) in sums.into_iter().enumerate() {
            store(load(sum.simd, maxima, run * LANES).max(sum), maxima, run * LANES);
        }
    }
}

impl Sink for Maxima<'_> {
    #[inline(always)]
    fn take<F: Format, const ROWS: usize, const RUNS: usize>(
        &mut self,
        _: F,
        row: usize,
        run: usize,
        mut sums: [[Lanes<F>; RUNS]; ROWS],
    ) {
        let groups = &self.groups[row..][..ROWS];
        unrolled!(at < ROWS => {
            if at + 1 < ROWS && groups[at] == groups[at + 1] {
                for run in 0..RUNS {
                    sums[at + 1][run] = sums[at + 1][run].max(sums[at][run]);
                }
            } else {
                self.raise(groups[at], run, sums[at]);
            }
        });
    }
}
