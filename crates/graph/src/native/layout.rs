//! Operations that only move numbers.

use super::arithmetic::Along;

/// Short rows, such as a point's, are too many and too small for a call each.
#[inline(always)]
pub fn copy(from: &[f32], to: &mut [f32]) {
    match (from, to) {
        (&[a], [x]) => *x = a,
        (&[a, b], [x, y]) => [*x, *y] = [a, b],
        (&[a, b, c], [x, y, z]) => [*x, *y, *z] = [a, b, c],
        (from, to) => to.copy_from_slice(from),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub from: Along,
    pub start: i64,
    pub length: usize,
    pub step: usize,
}

impl Slice {
    pub fn run(&self, input: &[f32], output: &mut [f32]) {
        let Self { from, start, length, step } = *self;
        let inside = start >= 0 && start as usize + length <= from.size;
        let pairs =
            input.chunks_exact(from.span()).zip(output.chunks_exact_mut(length * from.inner));
        if inside && step == 1 {
            let first = start as usize * from.inner;
            return pairs.for_each(|(input, output)| copy(&input[first..][..output.len()], output));
        }
        for (input, output) in pairs {
            for (place, output) in (start..).step_by(step).zip(output.chunks_exact_mut(from.inner))
            {
                match usize::try_from(place).ok().filter(|&place| place < from.size) {
                    Some(place) => copy(&input[place * from.inner..][..from.inner], output),
                    None => output.fill(0.0),
                }
            }
        }
    }
}

/// `outer` is the product of the sizes before the axis.
pub fn concat(outer: usize, inputs: &[&[f32]], output: &mut [f32]) {
    let (span, mut first) = (output.len() / outer, 0);
    for input in inputs {
        let own = input.len() / outer;
        for (input, output) in input.chunks_exact(own).zip(output.chunks_exact_mut(span)) {
            copy(input, &mut output[first..first + own]);
        }
        first += own;
    }
}

/// `axes` are the input's, the outer one first.
pub fn transpose([outer, inner]: [Along; 2], input: &[f32], output: &mut [f32]) {
    let (between, piece) = (outer.inner / inner.span(), inner.inner);
    for (input, output) in
        input.chunks_exact(outer.span()).zip(output.chunks_exact_mut(outer.span()))
    {
        for (line, output) in output.chunks_exact_mut(outer.size * piece).enumerate() {
            let first = line % between * inner.span() + line / between * piece;
            let sources = input.chunks_exact(outer.inner);
            if piece == 1 {
                output.iter_mut().zip(sources).for_each(|(output, source)| *output = source[first]);
            } else {
                for (output, source) in output.chunks_exact_mut(piece).zip(sources) {
                    copy(&source[first..first + piece], output);
                }
            }
        }
    }
}

/// `rows` is a cloud's points and channels.
pub fn gather(rows: Along, input: &[f32], indices: &[u32], output: &mut [f32]) {
    let a_cloud = indices.len() / (input.len() / rows.span());
    let clouds = input.chunks_exact(rows.span()).zip(indices.chunks_exact(a_cloud));
    for ((cloud, indices), output) in clouds.zip(output.chunks_exact_mut(a_cloud * rows.inner)) {
        for (&index, output) in indices.iter().zip(output.chunks_exact_mut(rows.inner)) {
            copy(&cloud[index as usize * rows.inner..][..rows.inner], output);
        }
    }
}
