//! Batches of drawn bodies, and how far a guess is from their joints.

use crate::Result;
use bodies::skeleton::{JOINTS, NAMES, TWINS};
use bodies::{Repertoire, Snapshot};
use graph_torch::tensor_of;
use models::body::{self, network::POINTS};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tch::{Kind, Tensor};

/// Metres that a skeleton with left and right swapped counts as further off. From behind or from the
/// side they can be hard to tell apart, and hedging between the two would fit neither.
const SWAPPED: f64 = 0.03;

pub struct Examples {
    /// `[examples, points, 3]`.
    pub clouds: Tensor,
    /// `[examples, joints, 3]`.
    pub joints: Tensor,
}

impl Examples {
    /// Each `stream` of a seed has other examples.
    pub fn draw(poses: &Repertoire, count: usize, seed: u64, stream: usize) -> Result<Self> {
        let example = |number: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream((stream * count + number) as u64);
            loop {
                let Snapshot { points, joints } = Snapshot::random(poses, &mut rng);
                if let Some((middle, cloud)) = body::input(&points)? {
                    return Ok((
                        cloud,
                        joints.map(|joint| [0, 1, 2].map(|axis| joint[axis] - middle[axis])),
                    ));
                }
            }
        };
        let (clouds, joints): (Vec<_>, Vec<_>) =
            (0..count).into_par_iter().map(example).collect::<Result<_>>()?;
        Ok(Self {
            clouds: tensor_of(clouds.concat().as_flattened(), &[count, POINTS, 3])?,
            joints: tensor_of(joints.concat().as_flattened(), &[count, JOINTS, 3])?,
        })
    }

    /// Each joint's distance from the truth, as `[examples, joints]`.
    pub fn errors(&self, guess: &Tensor) -> Result<Tensor> {
        distances(guess, &self.joints)
    }

    /// Of some guesses, which must agree on which side is the left. Hands count the most.
    pub fn loss(&self, guesses: &[Tensor]) -> Result<Tensor> {
        let weight = |name: &str| {
            if ["wrist", "hand"].iter().any(|part| name.ends_with(part)) { 2.5f32 } else { 1.0 }
        };
        let weights = NAMES.map(weight);
        let total = weights.iter().sum::<f32>() * guesses.len() as f32;
        let weights = Tensor::from_slice(&weights.map(|weight| weight / total))
            .f_to_device(self.joints.device())?;
        let twins =
            Tensor::from_slice(&TWINS.map(|twin| twin as i64)).f_to_device(self.joints.device())?;
        let guesses = Tensor::f_stack(guesses, 0)?;
        let against = |truth: &Tensor| -> Result<_> {
            Ok(distances(&guesses, truth)?.f_mul(&weights)?.f_sum_dim_intlist(
                &[0, 2][..],
                false,
                Kind::Float,
            )?)
        };
        let swapped = against(&self.joints.f_index_select(1, &twins)?)?.f_add_scalar(SWAPPED)?;
        let plain = against(&self.joints)?;
        // Some of the plain error always counts, or the two sides would never be told apart.
        Ok(plain.f_minimum(&swapped)?.f_lerp(&plain, 0.3)?.f_mean(Kind::Float)?)
    }
}

fn distances(guess: &Tensor, truth: &Tensor) -> Result<Tensor> {
    let squares = guess.f_sub(truth)?.f_square()?.f_sum_dim_intlist(-1, false, Kind::Float)?;
    Ok(squares.f_add_scalar(1e-6)?.f_sqrt()?)
}
