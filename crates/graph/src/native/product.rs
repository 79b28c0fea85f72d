//! Rows times packed weights: the one matrix product behind every layer.
//!
//! A block of six rows and up to four runs of outputs is summed in registers, and handed to a
//! [`Sink`] from there. So an activation, a change of format or a pool costs no pass of its own.

use super::format::{Format, Lanes, Processor, in_format, to_bf16};
use super::runs::{Buffer, LANES, Run, padded};
use super::sinks::{Padded, Sink};
use bytemuck::Zeroable;
use fearless_simd::{dispatch, f32x16, prelude::*};
use ndarray::{ArrayView2, s};

pub const BLOCK_ROWS: usize = 6;
/// Rows that meet one panel of weights before the next panel does. Both then stay in L1.
pub const TILE_ROWS: usize = 16 * BLOCK_ROWS;

/// The left side of a product.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    /// Rows of the same length, back to back.
    pub words: &'a [f32],
    /// That length.
    pub stride: usize,
}

/// A layer's weights and bias, laid out for one processor.
#[derive(Clone, Debug)]
pub struct Packed {
    pub(super) processor: Processor,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// The words of a row that are read.
    depth: usize,
    /// Panel after panel of outputs. Each has its runs for the first word, then for the second...
    panels: Vec<Run>,
    bias: Vec<Run>,
}

/// As many runs as the registers can hold six rows of.
const fn panel_runs<S: Simd>() -> usize {
    if S::f32s::LEN == LANES { 4 } else { 1 }
}

fn panel_width<S: Simd>(_: S) -> usize {
    LANES * panel_runs::<S>()
}

impl Packed {
    /// `weight` is `[outputs, inputs]`, of any strides. Outputs past the `bias` have none.
    pub fn new(processor: Processor, weight: ArrayView2<f32>, bias: &[f32]) -> Self {
        let (outputs, inputs) = weight.dim();
        let (runs, halves) = (outputs.div_ceil(LANES), usize::from(processor.rounds()));
        let depth = inputs.div_ceil(1 << halves);
        let mut panels = vec![Run::zeroed(); runs * depth];
        let widest = dispatch!(processor.level, simd => panel_width(simd));
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut panels);
        for (number, panel) in words.chunks_mut((widest * depth).max(1)).enumerate() {
            let (first, width) = (number * widest, panel.len() / depth);
            let own = weight.slice(s![first..outputs.min(first + widest), ..]);
            for (input, column) in own.columns().into_iter().enumerate() {
                let line = &mut panel[(input >> halves) * width..][..column.len()];
                ndarray::aview_mut1(line).zip_mut_with(&column, |word, &value| {
                    *word |= if halves == 0 {
                        value.to_bits()
                    } else {
                        to_bf16(value) << (input % 2 * 16)
                    };
                });
            }
        }
        let mut padded = vec![Run::zeroed(); runs];
        let places: &mut [f32] = bytemuck::cast_slice_mut(&mut padded);
        places.iter_mut().zip(bias).for_each(|(place, value)| *place = *value);
        Self { processor, inputs, outputs, depth, panels, bias: padded }
    }

    /// Sets `output` to `rows`, which are in its processor's format, times this. The rows of
    /// `output` are padded to multiples of sixteen.
    ///
    /// # Panics
    /// If the rows are narrower than its inputs, or `output` is too short for them.
    pub fn apply(&self, rows: Rows, output: &mut [f32]) {
        self.multiply(rows, Padded::<false> { rows: output, stride: self.padded_outputs() });
    }

    pub(super) fn padded_outputs(&self) -> usize {
        self.bias.len() * LANES
    }

    /// Rows of its inputs in `f32`, as it multiplies them.
    pub(super) fn rows_of<'a>(&self, numbers: &'a [f32], spare: &'a mut Buffer) -> Rows<'a> {
        if !self.processor.rounds() {
            return Rows { words: numbers, stride: self.inputs };
        }
        let stride = self.processor.stride(self.inputs);
        let words = spare.first(numbers.len() / self.inputs * stride);
        in_format!(self.processor, format => {
            for (row, words) in numbers.chunks_exact(self.inputs).zip(words.chunks_exact_mut(stride)) {
                let (runs, rest) = row.as_chunks();
                for (number, run) in runs.iter().enumerate() {
                    format.store(f32x16::load_array_ref(format.simd(), run), words, number);
                }
                if !rest.is_empty() {
                    format.store(f32x16::load_array(format.simd(), padded(rest)), words, runs.len());
                }
            }
        });
        Rows { words, stride }
    }

    pub(super) fn multiply(&self, rows: Rows, mut sink: impl Sink) {
        in_format!(self.processor, format => self.multiply_in(format, rows, &mut sink));
    }

    #[inline(always)]
    fn multiply_in<F: Format>(&self, format: F, rows: Rows, sink: &mut impl Sink) {
        let (count, widest) = (rows.words.len() / rows.stride, panel_runs::<F::Simd>());
        for first in (0..count).step_by(TILE_ROWS) {
            let tile = first..count.min(first + TILE_ROWS);
            for run in (0..self.bias.len()).step_by(widest) {
                // A constant condition, so that other levels do not compile the wide panels.
                if const { panel_runs::<F::Simd>() == 1 } {
                    self.panel::<F, 1>(format, rows, tile.clone(), run, sink);
                    continue;
                }
                match widest.min(self.bias.len() - run) {
                    4 => self.panel::<F, 4>(format, rows, tile.clone(), run, sink),
                    3 => self.panel::<F, 3>(format, rows, tile.clone(), run, sink),
                    2 => self.panel::<F, 2>(format, rows, tile.clone(), run, sink),
                    _ => self.panel::<F, 1>(format, rows, tile.clone(), run, sink),
                }
            }
        }
    }

    #[inline(always)]
    fn panel<F: Format, const RUNS: usize>(
        &self,
        format: F,
        rows: Rows,
        tile: std::ops::Range<usize>,
        run: usize,
        sink: &mut impl Sink,
    ) {
        let panel = &self.panels[run * self.depth..].as_chunks::<RUNS>().0[..self.depth];
        let bias = &self.bias[run..].as_chunks::<RUNS>().0[0];
        let row = |row: usize| &rows.words[row * rows.stride..][..panel.len()];
        let mut first = tile.start;
        while tile.end - first >= BLOCK_ROWS {
            let block: [_; BLOCK_ROWS] = std::array::from_fn(
                #[inline(always)]
                |at| row(first + at),
            );
            sink.take(format, first, run, sums(format, block, panel, bias));
            first += BLOCK_ROWS;
        }
        while tile.end - first >= 2 {
            sink.take(format, first, run, sums(format, [row(first), row(first + 1)], panel, bias));
            first += 2;
        }
        if first < tile.end {
            sink.take(format, first, run, sums(format, [row(first)], panel, bias));
        }
    }
}

#[inline(always)]
fn sums<F: Format, const ROWS: usize, const RUNS: usize>(
    format: F,
    rows: [&[f32]; ROWS],
    panel: &[[Run; RUNS]],
    bias: &[Run; RUNS],
) -> [[Lanes<F>; RUNS]; ROWS] {
    let simd = format.simd();
    let mut sums = [load_all(simd, bias); ROWS];
    // So that the loop needs no check of its own.
    assert!(rows.iter().all(|row| row.len() == panel.len()));
    #[allow(clippy::needless_range_loop, reason = "the compiler then sees that bound")]
    for word in 0..panel.len() {
        let weights = load_all(simd, &panel[word]);
        for (sums, row) in sums.iter_mut().zip(rows) {
            let left = f32x16::splat(simd, row[word]);
            for (sum, right) in sums.iter_mut().zip(weights) {
                *sum = format.add_products(*sum, left, right);
            }
        }
    }
    sums
}

#[inline(always)]
fn load_all<S: Simd, const RUNS: usize>(simd: S, runs: &[Run; RUNS]) -> [f32x16<S>; RUNS] {
    let mut loaded = [f32x16::splat(simd, 0.0); RUNS];
    for (loaded, run) in loaded.iter_mut().zip(runs) {
        *loaded = f32x16::load_array_ref(simd, &run.0);
    }
    loaded
}
