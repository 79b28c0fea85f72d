//! Muon: momentum, with each matrix's step made orthogonal. It needs far fewer examples than AdamW.

use crate::Result;
use tch::Tensor;

const MOMENTUM: f64 = 0.95;
const DECAY: f64 = 0.02;
/// Of the Newton-Schulz polynomial that Jordan and others give.
const COEFFICIENTS: [f64; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 4;

/// Each matrix and its momentum.
pub struct Muon(Vec<[Tensor; 2]>);

impl Muon {
    pub fn new(matrices: impl IntoIterator<Item = Tensor>) -> Result<Self> {
        let with_momentum = |matrix: Tensor| Ok([matrix.f_zeros_like()?, matrix]);
        matrices.into_iter().map(with_momentum).collect::<Result<_>>().map(Self)
    }

    /// Uses up its matrices' gradients. A `rate` gives steps as large as it would in AdamW.
    pub fn step(&mut self, rate: f64) -> Result<()> {
        let _untracked = tch::no_grad_guard();
        for [momentum, matrix] in &mut self.0 {
            let mut gradient = matrix.f_grad()?;
            let _ = momentum.f_lerp_(&gradient, 1.0 - MOMENTUM)?;
            let step = orthogonal(&gradient.f_lerp(momentum, MOMENTUM)?)?;
            let longer = matrix.size().into_iter().max().unwrap_or(1) as f64;
            let _ = matrix
                .f_mul_scalar_(1.0 - rate * DECAY)?
                .f_sub_(&step.f_mul_scalar(0.2 * rate * longer.sqrt())?)?;
            let _ = gradient.f_zero_()?;
        }
        Ok(())
    }
}

/// The matrix with all of its singular values near 1.
fn orthogonal(matrix: &Tensor) -> Result<Tensor> {
    let (rows, columns) = matrix.size2()?;
    if rows > columns {
        return Ok(orthogonal(&matrix.f_transpose(0, 1)?)?.f_transpose(0, 1)?);
    }
    let [a, b, c] = COEFFICIENTS;
    let mut matrix = matrix.f_div(&matrix.f_norm()?.f_add_scalar(1e-12)?)?;
    for _ in 0..ITERATIONS {
        let gram = matrix.f_mm(&matrix.f_transpose(0, 1)?)?;
        let series = gram.f_mm(&gram)?.f_mul_scalar(c)?.f_add(&gram.f_mul_scalar(b)?)?;
        matrix = series.f_mm(&matrix)?.f_add(&matrix.f_mul_scalar(a)?)?;
    }
    Ok(matrix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steps_singular_values_come_near_one_and_keep_their_directions() {
        let matrix = Tensor::from_slice(&[9f32, 0.0, 0.0, -0.5, 0.0, 0.0]).view([3, 2]);
        let step = Vec::<f32>::try_from(orthogonal(&matrix).unwrap().reshape(-1)).unwrap();
        assert!(
            step.iter().zip([1.0, 0.0, 0.0, -1.0, 0.0, 0.0]).all(|(a, b)| (a - b).abs() < 0.35),
            "{step:?}"
        );
    }
}
