//! Sums and products of whole values, and what is kept along an axis.

use super::activation::Activation;
use super::runs::{LANES, with_scratch};
use crate::Reduction;
use fearless_simd::Level;

/// A shape as seen from one axis.
#[derive(Clone, Copy, Debug)]
pub struct Along {
    pub size: usize,
    /// The numbers in each place of the axis.
    pub inner: usize,
}

impl Along {
    pub fn new(shape: &[usize], axis: usize) -> Self {
        Self { size: shape[axis], inner: shape[axis + 1..].iter().product() }
    }

    pub fn span(self) -> usize {
        self.size * self.inner
    }
}

/// The axes of a result, each with the two sides' steps along it: 0 for a side that is repeated.
#[derive(Clone, Debug)]
pub struct Broadcast(Vec<(usize, [usize; 2])>);

impl Broadcast {
    pub fn new(sides: [&[usize]; 2]) -> Self {
        let mut axes = Vec::<(usize, [usize; 2])>::new();
        for axis in 0..sides[0].len() {
            let size = sides[0][axis].max(sides[1][axis]);
            let steps =
                sides.map(|side| if side[axis] == 1 { 0 } else { Along::new(side, axis).inner });
            match axes.last_mut() {
                _ if size == 1 => {}
                // Axes that both sides cross evenly are one, which makes the inner loop long.
                Some(outer) if outer.1 == steps.map(|step| step * size) => {
                    *outer = (outer.0 * size, steps)
                }
                _ => axes.push((size, steps)),
            }
        }
        Self(axes)
    }

    pub fn combine(
        &self,
        sides: [&[f32]; 2],
        output: &mut [f32],
        f: impl Fn(f32, f32) -> f32 + Copy,
    ) {
        combine(&self.0, sides, output, f);
    }
}

fn combine(
    axes: &[(usize, [usize; 2])],
    [left, right]: [&[f32]; 2],
    output: &mut [f32],
    f: impl Fn(f32, f32) -> f32 + Copy,
) {
    match axes {
        [(_, [0, _])] => output.iter_mut().zip(right).for_each(|(out, &b)| *out = f(left[0], b)),
        [(_, [_, 0])] => output.iter_mut().zip(left).for_each(|(out, &a)| *out = f(a, right[0])),
        [] | [_] => {
            output.iter_mut().zip(left).zip(right).for_each(|((out, &a), &b)| *out = f(a, b));
        }
        [(size, steps), inner @ ..] => {
            for (at, output) in output.chunks_exact_mut(output.len() / size).enumerate() {
                combine(inner, [&left[at * steps[0]..], &right[at * steps[1]..]], output, f);
            }
        }
    }
}

pub fn reduce(reduction: Reduction, along: Along, input: &[f32], output: &mut [f32]) {
    match reduction {
        Reduction::Max => fold(along, input, output, |a, b| if a > b { a } else { b }),
        Reduction::Sum | Reduction::Mean => fold(along, input, output, |a, b| a + b),
    }
    if reduction == Reduction::Mean {
        output.iter_mut().for_each(|sum| *sum /= along.size as f32);
    }
}

fn fold(along: Along, input: &[f32], output: &mut [f32], f: impl Fn(f32, f32) -> f32 + Copy) {
    let fold_into = |kept: &mut [f32], others: &[f32]| {
        kept.iter_mut().zip(others).for_each(|(kept, &other)| *kept = f(*kept, other));
    };
    for (input, output) in
        input.chunks_exact(along.span()).zip(output.chunks_exact_mut(along.inner))
    {
        if let ([only], ([first, runs @ ..], rest)) = (&mut *output, input.as_chunks::<LANES>()) {
            let mut lanes = *first;
            runs.iter().for_each(|run| fold_into(&mut lanes, run));
            *only = lanes[1..].iter().chain(rest).copied().fold(lanes[0], f);
        } else {
            output.copy_from_slice(&input[..along.inner]);
            input.chunks_exact(along.inner).skip(1).for_each(|row| fold_into(output, row));
        }
    }
}

pub fn softmax(level: Level, along: Along, input: &[f32], output: &mut [f32]) {
    let outer = input.len() / along.span();
    let against_each =
        Broadcast::new([&[outer, along.size, along.inner], &[outer, 1, along.inner]]);
    with_scratch(|[kept, powers, ..]| {
        let (kept, powers) = (kept.first(outer * along.inner), powers.first(input.len()));
        reduce(Reduction::Max, along, input, kept);
        against_each.combine([input, kept], powers, |number, largest| number - largest);
        Activation::Exp.apply(level, powers);
        reduce(Reduction::Sum, along, powers, kept);
        against_each.combine([powers, kept], output, |power, sum| power / sum);
    });
}
