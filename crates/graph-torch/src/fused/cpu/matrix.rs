//! Row-major matrices on cache lines, and their product.
#![allow(unsafe_code, reason = "the GEMM library takes pointers")]

use bytemuck::{Pod, Zeroable};
use ndarray::ArrayView2;
use std::ops::{Deref, DerefMut};

/// Kernels take channels this many at a time, so every width is a multiple of it.
pub const LANES: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LANES]);

/// Derefs to its values.
#[derive(Clone)]
pub struct Matrix {
    lines: Vec<Line>,
    rows: usize,
    pub width: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { lines: vec![Line::zeroed(); rows * width / LANES], rows, width }
    }

    pub fn from_view(view: ArrayView2<f32>) -> Self {
        let mut matrix = Self::zeros(view.nrows(), view.ncols());
        for (row, source) in matrix.chunks_exact_mut(view.ncols()).zip(view.outer_iter()) {
            ndarray::aview_mut1(row).assign(&source);
        }
        matrix
    }

    /// Uses the first `rows` of those that it was made with.
    pub fn set_rows(&mut self, rows: usize) {
        self.rows = rows;
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        view(self, self.width)
    }

    pub fn set_product(&mut self, left: ArrayView2<f32>, right: ArrayView2<f32>) {
        self.rows = left.nrows();
        self.multiply(left, right, false);
    }

    pub fn add_product(&mut self, left: ArrayView2<f32>, right: ArrayView2<f32>) {
        self.multiply(left, right, true);
    }

    pub fn add(mut self, other: Self) -> Self {
        self.iter_mut().zip(other.iter()).for_each(|(sum, value)| *sum += value);
        self
    }

    fn multiply(&mut self, left: ArrayView2<f32>, right: ArrayView2<f32>, accumulate: bool) {
        let (rows, inner, width) = (self.rows, left.ncols(), self.width);
        assert_eq!((left.nrows(), right.dim()), (rows, (inner, width)));
        // SAFETY: the shapes agree, the strides are the views' own, and `self` is borrowed apart.
        unsafe {
            gemm::gemm(
                rows,
                width,
                inner,
                self.as_mut_ptr(),
                1,
                width as isize,
                accumulate,
                left.as_ptr(),
                left.strides()[1],
                left.strides()[0],
                right.as_ptr(),
                right.strides()[1],
                right.strides()[0],
                1.0,
                1.0,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

pub fn view(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("whole rows")
}

impl Deref for Matrix {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines[..self.rows * self.width / LANES])
    }
}

impl DerefMut for Matrix {
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lines[..self.rows * self.width / LANES])
    }
}
