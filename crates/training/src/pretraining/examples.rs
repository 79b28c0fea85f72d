//! Batches of drawn bodies, and how far a guess is from their joints.

use crate::Result;
use bodies::{Repertoire, Snapshot};
use graph_torch::tensor_of;
use joints::skeleton::{JOINTS, NAMES, TWINS};
use joints::{Joints, network::POINTS};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tch::{Kind, Reduction, Tensor};

/// Somebody whose shoulders are within this sine of side-on teaches both skeletons, so that they meet.
const SIDE_ON: f32 = 0.35;
/// Metres of error that a nat of doubt about the facing counts as.
const DOUBT: f64 = 0.05;

pub struct Examples {
    /// `[examples, points, 3]`.
    pub clouds: Tensor,
    /// `[examples, 2, joints, 3]`: the truth, and the same with left and right swapped.
    joints: Tensor,
    /// `[examples]`: from 1 for somebody who faces the camera to -1 for a back.
    facing: Tensor,
}

impl Examples {
    /// Each `stream` of a seed has other examples.
    pub fn draw(poses: &Repertoire, count: usize, seed: u64, stream: usize) -> Result<Self> {
        let example = |number: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream((stream * count + number) as u64);
            loop {
                let Snapshot { points, joints } = Snapshot::random(poses, &mut rng);
                if points.len() >= joints::FEWEST_POINTS {
                    let (middle, cloud) = joints::input(&points)?;
                    return Ok((
                        cloud,
                        joints.map(|joint| [0, 1, 2].map(|axis| joint[axis] - middle[axis])),
                    ));
                }
            }
        };
        let (clouds, joints): (Vec<_>, Vec<_>) =
            (0..count).into_par_iter().map(example).collect::<Result<_>>()?;
        let both: Vec<_> =
            joints.iter().flat_map(|own: &Joints| [*own, TWINS.map(|twin| own[twin])]).collect();
        Ok(Self {
            clouds: tensor_of(clouds.concat().as_flattened(), &[count, POINTS, 3])?,
            joints: tensor_of(both.concat().as_flattened(), &[count, 2, JOINTS, 3])?,
            facing: tensor_of(&joints.iter().map(facing).collect::<Vec<_>>(), &[count])?,
        })
    }

    /// Each joint's distance from the truth in the likelier skeleton, as `[examples, joints]`.
    pub fn errors(&self, [_, away, found]: &[Tensor; 3]) -> Result<Tensor> {
        let errors = distances(found, &self.joints)?;
        Ok(errors.f_select(1, 1)?.f_where_self(&away.f_gt(0)?, &errors.f_select(1, 0)?)?)
    }

    /// Of the network's three outputs. Hands count the most.
    pub fn loss(&self, [first, away, found]: &[Tensor; 3]) -> Result<Tensor> {
        let weights =
            NAMES.map(
                |name| if name.ends_with("wrist") || name.ends_with("hand") { 2.5f32 } else { 1.0 },
            );
        let weights =
            Tensor::from_slice(&weights.map(|weight| weight / weights.iter().sum::<f32>()));
        let errors = |guess: &Tensor| -> Result<_> {
            Ok(distances(guess, &self.joints)?.f_matmul(&weights)?)
        };
        let applies = Tensor::f_stack(&[&self.facing, &self.facing.f_neg()?], 1)?
            .f_gt(f64::from(-SIDE_ON))?;
        // The first guess serves both skeletons, and so goes by the picture's sides.
        let first = errors(&first.f_unsqueeze(1)?)?
            .f_masked_fill(&applies.f_logical_not()?, 1e3)?
            .f_amin(1, false)?;
        let found = errors(found)?.f_masked_select(&applies)?;
        let is_away = self.facing.f_lt(0)?.f_to_kind(Kind::Float)?.f_unsqueeze(1)?;
        let doubt = away.f_binary_cross_entropy_with_logits::<Tensor>(
            &is_away,
            None,
            None,
            Reduction::Mean,
        )?;
        let first = first.f_mean(Kind::Float)?.f_mul_scalar(0.4)?;
        Ok(found.f_mean(Kind::Float)?.f_add(&first)?.f_add(&doubt.f_mul_scalar(DOUBT)?)?)
    }
}

fn facing(joints: &Joints) -> f32 {
    let place =
        |name| NAMES.iter().position(|own| *own == name).map_or([0.0; 3], |joint| joints[joint]);
    let [x, y, z] = [0, 1, 2].map(|axis| {
        ["left_shoulder", "left_hip"].map(|name| place(name)[axis]).iter().sum::<f32>()
            - place("neck")[axis]
            - place("pelvis")[axis]
    });
    x / x.hypot(y).hypot(z).max(1e-6)
}

fn distances(guess: &Tensor, truth: &Tensor) -> Result<Tensor> {
    let squares = guess.f_sub(truth)?.f_square()?.f_sum_dim_intlist(-1, false, Kind::Float)?;
    Ok(squares.f_add_scalar(1e-6)?.f_sqrt()?)
}
