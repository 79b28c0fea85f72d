//! Matrix products that skip the zeros which a ReLU leaves: about half of its output.

use super::kernels::kernel;
use super::matrix::{LANES, Matrix};
use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};
use graph::native::{Packed, Processor, Rows};
use ndarray::{ArrayView2, s};

/// The side of a square of weights that stays in L1. One of its rows fills eight AVX2 registers,
/// which is just enough independent sums to keep the multipliers busy.
pub const SIDE: usize = 64;

type Row = [[f32; LANES]; SIDE / LANES];

/// A ReLU's output.
pub struct Active {
    pub values: Matrix,
    /// For each row and run of channels, a bit for each value that is not zero. Rows are padded
    /// to whole squares.
    pub nonzero: Vec<u16>,
}

impl Active {
    pub fn zeros(rows: usize, width: usize) -> Self {
        let nonzero = vec![0; rows * width.next_multiple_of(SIDE) / LANES];
        Self { values: Matrix::zeros(rows, width), nonzero }
    }

    /// Adds the transpose of this times `right` to `sum`.
    pub fn add_transposed_product(&self, right: &Matrix, sum: &mut Matrix) {
        if suits(right.width) {
            transposed_product(&self.values, right, sum);
        } else {
            sum.add_product(self.values.view().t(), right.view());
        }
    }
}

/// The right side of products with [`Active`] rows.
pub enum Weight {
    /// Those of the first outputs from top to bottom, and so on.
    InSquares(Matrix),
    Dense(Packed),
}

impl Weight {
    pub fn new(weight: ArrayView2<f32>) -> Self {
        let (inputs, outputs) = weight.dim();
        if !suits(outputs) {
            return Self::Dense(Packed::new(Processor::at(super::level::level()), weight.t(), &[]));
        }
        let height = inputs.next_multiple_of(SIDE);
        let mut values = Matrix::zeros(outputs / SIDE * height, SIDE);
        for (strip, start) in values.chunks_exact_mut(height * SIDE).zip((0..).step_by(SIDE)) {
            let source = weight.slice(s![.., start..start + SIDE]);
            for (row, source) in strip.as_chunks_mut::<SIDE>().0.iter_mut().zip(source.outer_iter())
            {
                ndarray::aview_mut1(row).assign(&source);
            }
        }
        Self::InSquares(values)
    }

    /// Sets `output` to `active` times this.
    pub fn apply(&self, active: &Active, output: &mut Matrix) {
        match self {
            Self::InSquares(squares) => product(active, squares, output),
            Self::Dense(packed) => {
                let rows = Rows { words: &active.values, stride: active.values.width };
                output.set_rows(rows.words.len() / rows.stride);
                packed.apply(rows, output);
            }
        }
    }
}

/// With other registers or narrower outputs the squares do not fit, and the product is dense.
fn suits(outputs: usize) -> bool {
    #[cfg(target_arch = "x86_64")]
    let avx2 = matches!(super::level::level(), fearless_simd::Level::Avx2(_));
    #[cfg(not(target_arch = "x86_64"))]
    let avx2 = false;
    avx2 && outputs.is_multiple_of(SIDE)
}

#[inline(always)]
fn rows_of(values: &[f32]) -> &[Row] {
    values.as_chunks().0.as_chunks().0
}

/// Sets the start of `output` to the sum of the `chosen` rows of `square`, each times its factor.
#[inline(always)]
fn combine<S: Simd>(
    simd: S,
    square: &[Row; SIDE],
    mut chosen: u64,
    factor: impl Fn(usize) -> f32,
    output: &mut [f32],
    accumulate: bool,
) {
    let output = &mut output.as_chunks_mut::<LANES>().0[..SIDE / LANES];
    let mut sums = [f32x16::splat(simd, 0.0); SIDE / LANES];
    if accumulate {
        for (sum, run) in sums.iter_mut().zip(&*output) {
            *sum = f32x16::load_array_ref(simd, run);
        }
    }
    while chosen != 0 {
        let row = chosen.trailing_zeros() as usize;
        chosen &= chosen - 1;
        let factor = f32x16::splat(simd, factor(row));
        for (sum, run) in sums.iter_mut().zip(&square[row]) {
            *sum = f32x16::load_array_ref(simd, run).mul_add(factor, *sum);
        }
    }
    for (sum, run) in sums.iter().zip(output) {
        sum.store_array(run);
    }
}

kernel! {
    fn product(simd, active: &Active, squares: &Matrix, output: &mut Matrix) {
        let (inputs, outputs) = (active.values.width, output.width);
        let blocks = inputs.div_ceil(SIDE);
        let masks = active.nonzero.as_chunks::<{ SIDE / LANES }>().0;
        output.set_rows(active.values.len() / inputs);
        for (number, square) in rows_of(squares).as_chunks().0.iter().enumerate() {
            let (strip, block) = (number / blocks, number % blocks);
            let rows = output.chunks_exact_mut(outputs).zip(active.values.chunks_exact(inputs));
            for ((output, input), masks) in rows.zip(masks.chunks_exact(blocks)) {
                let (input, chosen) = (&input[block * SIDE..], bytemuck::cast(masks[block]));
                combine(simd, square, chosen, |at| input[at], &mut output[strip * SIDE..], block > 0);
            }
        }
    }
}

kernel! {
    fn transposed_product(simd, left: &Matrix, right: &Matrix, sum: &mut Matrix) {
        let (inputs, outputs, zero) = (left.width, right.width, f32x16::splat(simd, 0.0));
        // Both sides are copied, since rows that lie far apart would evict each other from L1.
        let (mut square, mut columns) = (Matrix::zeros(SIDE, SIDE), [[0.0; LANES]; SIDE]);
        for (left, right) in left.chunks(SIDE * inputs).zip(right.chunks(SIDE * outputs)) {
            for start in (0..outputs).step_by(SIDE) {
                for (row, source) in square.as_chunks_mut::<SIDE>().0.iter_mut().zip(right.chunks_exact(outputs)) {
                    row.copy_from_slice(&source[start..start + SIDE]);
                }
                let square = &rows_of(&square).as_chunks().0[0];
                for (run, sums) in sum.chunks_exact_mut(LANES * outputs).enumerate() {
                    let mut nonzero = [i32x16::splat(simd, 0); 2];
                    for (row, (copy, source)) in columns.iter_mut().zip(left.chunks_exact(inputs)).enumerate() {
                        let values = f32x16::from_slice(simd, &source[run * LANES..][..LANES]);
                        values.store_array(copy);
                        nonzero[row / 32] |= !values.simd_eq(zero).to_vector() & (1 << (row % 32));
                    }
                    let [low, high] = [nonzero[0].to_array(), nonzero[1].to_array()];
                    for (lane, sum) in sums.chunks_exact_mut(outputs).take(LANES).enumerate() {
                        let chosen = bytemuck::cast([low[lane], high[lane]]);
                        combine(simd, square, chosen, |row| columns[row][lane % LANES], &mut sum[start..], true);
                    }
                }
            }
        }
    }
}
