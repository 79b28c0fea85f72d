//! The steps between the matrix products, in SIMD chosen at run time.

use super::matrix::{LANES, Matrix};
use super::norm::{Norm, NormGradient, Sums};
use super::sparse::{Active, SIDE};
use super::tile::Rows;
use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};

/// Defines a function whose body is compiled for each SIMD level, with the level as `$simd`.
macro_rules! kernel {
    ($(#[$doc:meta])* fn $name:ident($simd:ident, $($argument:ident: $type:ty),* $(,)?) $body:block) => {
        $(#[$doc])*
        pub fn $name($($argument: $type),*) {
            #[inline(always)]
            fn at_level<S: Simd>($simd: S, $($argument: $type),*) $body
            dispatch!(super::level::level(), simd => at_level(simd, $($argument),*))
        }
    };
}
pub(super) use kernel;

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
fn store<S: Simd>(vector: f32x16<S>, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + LANES]);
}

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sum: &mut [f32], factor: f32, values: &[f32]) {
    for (sum, values) in sum.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
        let values = f32x16::load_array_ref(simd, values);
        values.mul_add(factor, f32x16::load_array_ref(simd, sum)).store_array(sum);
    }
}

/// Where each run of channels starts. Kernels keep a run's constants in registers over all rows.
#[inline(always)]
fn runs(width: usize) -> impl Iterator<Item = usize> {
    (0..width).step_by(LANES)
}

kernel! {
    /// Each row's offset through `weight`, plus its point's `projected` features.
    fn first_layer(simd, rows: &Rows, weight: &[f32], projected: Option<&[f32]>, output: &mut Matrix) {
        let width = output.width;
        output.set_rows(rows.points.len());
        for at in runs(width) {
            let [wx, wy, wz] = [at, width + at, 2 * width + at];
            let [wx, wy, wz] = [load(simd, weight, wx), load(simd, weight, wy), load(simd, weight, wz)];
            let members = rows.offsets.iter().zip(&rows.points);
            for (row, (&[x, y, z], point)) in output.chunks_exact_mut(width).zip(members) {
                let base = match projected {
                    Some(projected) => load(simd, projected, point * width + at),
                    None => f32x16::splat(simd, 0.0),
                };
                store(wx.mul_add(x, wy.mul_add(y, wz.mul_add(z, base))), row, at);
            }
        }
    }
}

kernel! {
    /// Norm and ReLU.
    fn activate(simd, linear: &[f32], norm: &Norm, output: &mut [f32]) {
        let (width, zero) = (norm.scale.len(), f32x16::splat(simd, 0.0));
        for at in runs(width) {
            let (scale, shift) = (load(simd, &norm.scale, at), load(simd, &norm.shift, at));
            for (y, output) in linear.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
                // In this order a NaN comes through, and so shows in the loss.
                store(zero.max(load(simd, y, at).mul_add(scale, shift)), output, at);
            }
        }
    }
}

kernel! {
    /// [`activate`], noting where the zeros are.
    fn activate_rows(simd, linear: &Matrix, norm: &Norm, active: &mut Active) {
        let (width, zero) = (linear.width, f32x16::splat(simd, 0.0));
        active.values.set_rows(linear.len() / width);
        for at in runs(width) {
            let (scale, shift) = (load(simd, &norm.scale, at), load(simd, &norm.shift, at));
            let rows = linear.chunks_exact(width).zip(active.values.chunks_exact_mut(width));
            let masks = active.nonzero.chunks_exact_mut(width.next_multiple_of(SIDE) / LANES);
            for ((y, output), masks) in rows.zip(masks) {
                let value = zero.max(load(simd, y, at).mul_add(scale, shift));
                store(value, output, at);
                masks[at / LANES] = !value.simd_eq(zero).to_bitmask() as u16;
            }
        }
    }
}

kernel! {
    /// Adds the weighted sums of the values and of their squares.
    fn add_moments(simd, linear: &Matrix, weights: &[f32], moments: &mut Sums) {
        let total: f64 = weights.iter().map(|&weight| weight as u32).sum::<u32>().into();
        for at in runs(linear.width) {
            // Summing about one of the values keeps f32 accurate when the mean is far from zero.
            let pivot = load(simd, linear, at);
            let [mut sum, mut squares] = [f32x16::splat(simd, 0.0); 2];
            for (y, &weight) in linear.chunks_exact(linear.width).zip(weights) {
                let difference = load(simd, y, at) - pivot;
                sum = difference.mul_add(weight, sum);
                squares = (difference * weight).mul_add(difference, squares);
            }
            let (first, second) = (&mut moments.first[at..at + LANES], &mut moments.second[at..at + LANES]);
            for lane in 0..LANES {
                let (pivot, sum) = (f64::from(pivot[lane]), f64::from(sum[lane]));
                first[lane] += sum + total * pivot;
                second[lane] += f64::from(squares[lane]) + pivot * (2.0 * sum + total * pivot);
            }
        }
    }
}

kernel! {
    /// For each group and channel, the first row whose norm will be largest, and its value.
    fn pool(simd, linear: &Matrix, starts: &[usize], gamma: &[f32], extremes: &mut [f32], places: &mut [i32]) {
        let width = linear.width;
        let outputs = extremes.chunks_exact_mut(width).zip(places.chunks_exact_mut(width));
        for (span, (extremes, places)) in starts.windows(2).zip(outputs) {
            let group = &linear[span[0] * width..span[1] * width];
            for at in runs(width) {
                let sign = f32x16::splat(simd, 1.0).copysign(load(simd, gamma, at));
                let mut best = load(simd, group, at) * sign;
                let [mut place, mut row] = [i32x16::splat(simd, 0); 2];
                for y in group[width..].chunks_exact(width) {
                    let value = load(simd, y, at) * sign;
                    row += 1;
                    place = place.max(value.simd_gt(best).to_vector() & row);
                    best = value.max(best);
                }
                store(best * sign, extremes, at);
                place.store_slice(&mut places[at..at + LANES]);
            }
        }
    }
}

kernel! {
    /// Takes a gradient back through the ReLU, and adds its sums for [`Norm::gradient`].
    fn back_through_relu(simd, gradient: &mut [f32], linear: &[f32], norm: &Norm, sums: &mut Sums) {
        let (width, zero) = (norm.scale.len(), f32x16::splat(simd, 0.0));
        for at in runs(width) {
            let (scale, shift) = (load(simd, &norm.scale, at), load(simd, &norm.shift, at));
            let mean = load(simd, &norm.statistics.mean, at);
            let [mut sum, mut moment] = [zero; 2];
            for (gradient, y) in gradient.chunks_exact_mut(width).zip(linear.chunks_exact(width)) {
                let y = load(simd, y, at);
                let passed = y.mul_add(scale, shift).simd_gt(zero).select(load(simd, gradient, at), zero);
                store(passed, gradient, at);
                sum += passed;
                moment = passed.mul_add(y - mean, moment);
            }
            let (first, second) = (&mut sums.first[at..at + LANES], &mut sums.second[at..at + LANES]);
            for lane in 0..LANES {
                first[lane] += f64::from(sum[lane]);
                second[lane] += f64::from(moment[lane]);
            }
        }
    }
}

kernel! {
    /// Takes a gradient back through the ReLU and the norm.
    fn back_through_layer(simd, gradient: &mut Matrix, linear: &Matrix, weights: &[f32], norm: &Norm, known: &NormGradient) {
        let (width, zero) = (linear.width, f32x16::splat(simd, 0.0));
        for at in runs(width) {
            let (scale, shift) = (load(simd, &norm.scale, at), load(simd, &norm.shift, at));
            let (constant, slope) = (load(simd, &known.constant, at), load(simd, &known.slope, at));
            let rows = gradient.chunks_exact_mut(width).zip(linear.chunks_exact(width));
            for ((gradient, y), &weight) in rows.zip(weights) {
                let y = load(simd, y, at);
                let passed = y.mul_add(scale, shift).simd_gt(zero).select(load(simd, gradient, at), zero);
                store(y.mul_add(slope, constant).mul_add(weight, passed * scale), gradient, at);
            }
        }
    }
}

kernel! {
    /// Each row is `weight * (constant + slope * input)`.
    fn weighted_affine(simd, input: &Matrix, weights: &[f32], constant: &[f32], slope: &[f32], output: &mut Matrix) {
        let width = input.width;
        output.set_rows(weights.len());
        for at in runs(width) {
            let (constant, slope) = (load(simd, constant, at), load(simd, slope, at));
            let rows = output.chunks_exact_mut(width).zip(input.chunks_exact(width));
            for ((output, input), &weight) in rows.zip(weights) {
                store(load(simd, input, at).mul_add(slope, constant) * weight, output, at);
            }
        }
    }
}

kernel! {
    /// Each row becomes `weight * (row + constant)`.
    fn shift_and_weigh(simd, rows: &mut Matrix, weights: &[f32], constant: &[f32]) {
        let width = rows.width;
        for at in runs(width) {
            let constant = load(simd, constant, at);
            for (row, &weight) in rows.chunks_exact_mut(width).zip(weights) {
                store((load(simd, row, at) + constant) * weight, row, at);
            }
        }
    }
}

/// The pooled gradient of a tile's groups, and the row in each group that it belongs to.
#[derive(Clone, Copy)]
pub struct Sparse<'a> {
    pub starts: &'a [usize],
    pub values: &'a [f32],
    pub places: &'a [i32],
}

kernel! {
    /// Adds the sparse gradient times `by_channel` (`[channels, width]`) to the rows it falls on.
    fn add_sparse_product(simd, sparse: Sparse, by_channel: &Matrix, rows: &mut Matrix) {
        let (width, channels) = (rows.width, by_channel.len() / rows.width);
        let groups = sparse.values.chunks_exact(channels).zip(sparse.places.chunks_exact(channels));
        for (start, (values, places)) in sparse.starts.iter().zip(groups) {
            let rows = &mut rows[start * width..];
            for ((&value, &place), channel) in values.iter().zip(places).zip(by_channel.chunks_exact(width)) {
                add_scaled(simd, &mut rows[place as usize * width..][..width], value, channel);
            }
        }
    }
}

kernel! {
    /// Adds the transposed sparse gradient times `rows` to `by_channel` (`[channels, width]`).
    fn add_sparse_outer(simd, sparse: Sparse, rows: &Matrix, by_channel: &mut Matrix) {
        let (width, channels) = (rows.width, by_channel.len() / rows.width);
        let (rows, starts) = (&rows[..], &sparse.starts[..sparse.starts.len() - 1]);
        for (channel, sums) in by_channel.chunks_exact_mut(width).enumerate() {
            for (group, start) in starts.iter().enumerate() {
                let at = group * channels + channel;
                let row = start + sparse.places[at] as usize;
                add_scaled(simd, sums, sparse.values[at], &rows[row * width..][..width]);
            }
        }
    }
}

kernel! {
    /// The reverse of [`first_layer`] for `gradient * scale`. `of_projected` starts at `first_point`.
    fn back_through_first_layer(simd, rows: &Rows, gradient: &Matrix, scale: &[f32], of_weight: &mut [f32], of_projected: &mut [f32], first_point: usize) {
        let width = gradient.width;
        for at in runs(width) {
            let scale = load(simd, scale, at);
            let mut sums = [f32x16::splat(simd, 0.0); 3];
            let members = rows.offsets.iter().zip(&rows.points);
            for (gradient, (&[x, y, z], point)) in gradient.chunks_exact(width).zip(members) {
                let gradient = load(simd, gradient, at) * scale;
                sums = [gradient.mul_add(x, sums[0]), gradient.mul_add(y, sums[1]), gradient.mul_add(z, sums[2])];
                if !of_projected.is_empty() {
                    let at = (point - first_point) * width + at;
                    store(load(simd, of_projected, at) + gradient, of_projected, at);
                }
            }
            for (axis, sum) in sums.into_iter().enumerate() {
                store(load(simd, of_weight, axis * width + at) + sum, of_weight, axis * width + at);
            }
        }
    }
}
