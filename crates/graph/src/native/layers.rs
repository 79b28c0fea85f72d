//! Linear layers and norms.

use super::activation::Activation;
use super::format::Processor;
use super::product::{BLOCK_ROWS, Packed, Rows, TILE_ROWS};
use super::runs::{LANES, unpad, with_scratch};
use super::threads::Threads;
use crate::{NORM_EPSILON, Result};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use ndarray::{Array1, Array2, ArrayD, ArrayView2, Axis};

/// A batch norm with its running statistics.
#[derive(Debug)]
pub struct Affine {
    pub scale: Array1<f32>,
    pub shift: Array1<f32>,
}

impl Affine {
    pub fn new(norm: &[&ArrayD<f32>]) -> Self {
        let [gamma, beta, mean, variance] = [0, 1, 2, 3].map(|at| norm[at].flatten());
        let scale = &gamma / &variance.mapv(|v| (f64::from(v) + NORM_EPSILON).sqrt() as f32);
        Self { shift: &beta - &scale * &mean, scale }
    }

    pub fn run(&self, input: &[f32], output: &mut [f32]) {
        let width = self.scale.len();
        for (row, output) in input.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
            ndarray::azip!((y in output, x in row, a in &self.scale, b in &self.shift) *y = x * a + b);
        }
    }
}

/// A linear layer with the batch norm after it, if there is one, as `[outputs, inputs]` and a bias.
pub fn folded(linear: &[&ArrayD<f32>], norm: Option<Affine>) -> (Array2<f32>, Vec<f32>) {
    let shape = (linear[0].shape()[0], linear[0].shape()[1]);
    let mut weight = linear[0].to_shape(shape).expect("its own shape").into_owned();
    let mut bias =
        linear.get(1).map_or_else(|| Array1::zeros(shape.0), |b| b.flatten().into_owned());
    if let Some(Affine { scale, shift }) = norm {
        weight *= &scale.view().insert_axis(Axis(1));
        bias = bias * scale + shift;
    }
    (weight, bias.to_vec())
}

#[derive(Debug)]
pub struct Linear {
    pub packed: Packed,
    pub activation: Option<Activation>,
}

impl Linear {
    pub fn run(&self, input: &[f32], output: &mut [f32], threads: Threads) -> Result<()> {
        let Packed { inputs, outputs, .. } = self.packed;
        let threads = threads.for_work(input.len() * outputs);
        // Each task reads all of the weights, so they are as few as keep every thread busy.
        let rows = (input.len() / inputs).div_ceil(threads.count()).next_multiple_of(BLOCK_ROWS);
        let rows = rows.min(2 * TILE_ROWS);
        let tasks = input.chunks(rows * inputs).zip(output.chunks_mut(rows * outputs));
        threads.spread(tasks, |(input, output)| {
            multiply(&self.packed, input, output);
            self.activation.inspect(|then| then.apply(self.packed.processor.level, output));
            Ok(())
        })
    }
}

/// Both sides are plain rows of `f32`.
fn multiply(packed: &Packed, input: &[f32], output: &mut [f32]) {
    with_scratch(|[rounded, padded, ..]| {
        let rows = packed.rows_of(input, rounded);
        if packed.outputs.is_multiple_of(LANES) {
            return packed.apply(rows, output);
        }
        let padded = padded.first(TILE_ROWS * packed.padded_outputs());
        let tiles = rows.words.chunks(TILE_ROWS * rows.stride);
        for (words, output) in tiles.zip(output.chunks_mut(TILE_ROWS * packed.outputs)) {
            packed.apply(Rows { words, ..rows }, padded);
            unpad(padded, packed.outputs, output);
        }
    });
}

/// Each left matrix is `[m, k]` and each right one `[k, n]`.
pub fn mat_mul(
    level: Level,
    [m, k, n]: [usize; 3],
    [left, right]: [&[f32]; 2],
    output: &mut [f32],
    threads: Threads,
) -> Result<()> {
    let tasks = left.chunks(m * k).zip(right.chunks(k * n)).zip(output.chunks_mut(m * n));
    threads.for_work(left.len() * n).spread(tasks, |((left, right), output)| {
        let right = ArrayView2::from_shape((k, n), right).expect("a whole matrix");
        multiply(&Packed::new(Processor::at(level), right.t(), &[]), left, output);
        Ok(())
    })
}

#[derive(Debug)]
pub struct LayerNorm {
    pub scale: Vec<f32>,
    pub shift: Vec<f32>,
}

impl LayerNorm {
    pub fn run(&self, level: Level, input: &[f32], output: &mut [f32]) {
        let width = self.scale.len();
        dispatch!(level, simd => {
            for (row, output) in input.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
                self.norm_row(simd, row, output);
            }
        });
    }

    #[inline(always)]
    fn norm_row<S: Simd>(&self, simd: S, row: &[f32], output: &mut [f32]) {
        let ((runs, rest), share) = (row.as_chunks::<LANES>(), (row.len() as f32).recip());
        let [mut sums, mut squares] = [f32x16::splat(simd, 0.0); 2];
        for run in runs {
            sums += f32x16::load_array_ref(simd, run);
        }
        let mean = (sums.reduce_sum() + rest.iter().sum::<f32>()) * share;
        for run in runs {
            let centred = f32x16::load_array_ref(simd, run) - mean;
            squares = centred.mul_add(centred, squares);
        }
        let squares = squares.reduce_sum() + rest.iter().map(|x| (x - mean).powi(2)).sum::<f32>();
        let factor = (squares * share + NORM_EPSILON as f32).sqrt().recip();
        // Plain enough for the compiler to vectorise.
        for (output, ((x, scale), shift)) in
            output.iter_mut().zip(row.iter().zip(&self.scale).zip(&self.shift))
        {
            *output = (x - mean) * factor * scale + shift;
        }
    }
}
