//! Functions of each number alone.

use super::runs::{LANES, padded};
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    Relu,
    Gelu,
    Abs,
    /// Only of numbers that are not positive.
    Exp,
}

impl Activation {
    pub fn apply(self, level: Level, numbers: &mut [f32]) {
        let (runs, rest) = numbers.as_chunks_mut();
        self.apply_to_runs(level, runs);
        if !rest.is_empty() {
            let mut last = [padded(rest)];
            self.apply_to_runs(level, &mut last);
            rest.copy_from_slice(&last[0][..rest.len()]);
        }
    }

    fn apply_to_runs(self, level: Level, runs: &mut [[f32; LANES]]) {
        macro_rules! each {
            ($function:expr) => {
                dispatch!(level, simd => for run in runs {
                    $function(f32x16::load_array_ref(simd, run)).store_array(run);
                })
            };
        }
        match self {
            Self::Relu => each!(relu),
            Self::Gelu => each!(gelu),
            Self::Abs => each!(f32x16::abs),
            Self::Exp => each!(exp),
        }
    }
}

/// In this order a NaN comes through.
#[inline(always)]
pub fn relu<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    f32x16::splat(x.simd, 0.0).max(x)
}

/// The error function is formula 7.1.26 of Abramowitz and Stegun, which is within 1.5e-7.
#[inline(always)]
fn gelu<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 5] = [1.061_405_4, -1.453_152, 1.421_413_7, -0.284_496_74, 0.254_829_6];
    let size = x.abs();
    let t = f32x16::splat(x.simd, 1.0) / size.mul_add(0.327_591_1 * FRAC_1_SQRT_2, 1.0);
    let tail = polynomial(t, TERMS) * t * exp(x * x * -0.5);
    (size * -0.5).mul_add(tail, relu(x))
}

/// A power of two, times the series for what is left.
#[inline(always)]
fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const SERIES: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    // Far enough above the denormal numbers, which are slow, for what is done with the result.
    let x = f32x16::splat(x.simd, -60.0).max(x);
    let power = (x * LOG2_E).round_ties_even();
    let factor: f32x16<S> = ((power.to_int::<i32x16<S>>() + 127) << 23).bitcast();
    polynomial(power.mul_add(-LN_2, x), SERIES) * factor
}

/// The highest power's term comes first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, terms: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, terms[0]);
    for &term in &terms[1..] {
        sum = sum.mul_add(x, term);
    }
    sum
}
