//! Teaches the body encoder from motion capture alone, drawn on procedural bodies.

mod everyday;
mod examples;
mod muon;

pub use everyday::train_everyday;

use crate::{Error, Result};
use bodies::{Activity, Everyday, Motion, Repertoire};
use examples::Examples;
use graph_torch::{Mode, Network, weights_of};
use joints::network::{self, AWAY, FIRST_GUESS, FOUND};
use models::graph::Weights;
use muon::Muon;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tch::nn::{self, OptimizerConfig, VarStore};
use tch::{Device, Kind};

const BATCH: usize = 128;
const RATE: f64 = 4e-3;
/// Batches that the result is scored on.
const SCORED: usize = 32;

/// How long the body encoder learns, and from which draws.
#[derive(Clone, Copy, Debug)]
pub struct Pretraining {
    /// Steps of 128 drawn frames.
    pub steps: usize,
    /// Decides the first weights and every draw.
    pub seed: u64,
}

/// A trained body encoder.
#[derive(Clone, Debug)]
pub struct Pretrained {
    /// For [`BodyEncoder::save`](joints::BodyEncoder::save).
    pub weights: Weights,
    /// The mean and the median metres between a joint and the truth, on drawn frames.
    pub errors: [f64; 2],
    /// How many motions those came from, which it did not learn. With none, they are its own.
    pub held_out: usize,
}

impl Default for Pretraining {
    fn default() -> Self {
        Self { steps: 18_000, seed: 0 }
    }
}

impl Pretraining {
    /// Trains on the CPU. `progress` hears of each step's number and loss.
    pub fn run(
        &self,
        motions: &[Motion],
        mut progress: impl FnMut(usize, f64),
    ) -> Result<Pretrained> {
        let those = |held_out| datasets::held_out(motions, held_out);
        // Motion capture has few falls, and little that is done before a camera.
        let (everyday, rng) =
            (Everyday::of(those(false)), &mut ChaCha8Rng::seed_from_u64(self.seed));
        let activities = Activity::ALL.into_iter().cycle().take(those(false).count() / 2);
        let drawn: Vec<_> = activities.map(|activity| everyday.draw(activity.0, rng)).collect();
        let poses = Repertoire::of(those(false).chain(&drawn)).ok_or(Error::NoMotion)?;

        let (graph, variables) = (network::graph()?, VarStore::new(Device::Cpu));
        let network = Network::new(&variables.root(), &graph, &graph.first_weights(self.seed))?
            .known_finite();
        let outputs = [graph.output(FIRST_GUESS)?, graph.output(AWAY)?, graph.output(FOUND)?];
        let run = |examples: &Examples, mode| -> Result<_> {
            let values = network.run(&examples.clouds, mode, &[], &outputs)?;
            Ok([0, 1, 2].map(|output| values[output].shallow_clone()))
        };
        let is_hidden = |tensor: &tch::Tensor| matches!(tensor.size()[..], [(32..), (32..)]);
        let mut muon = Muon::new(network.parameters(outputs[2]).into_values().filter(is_hidden))?;
        // It meets Muon's matrices with no gradient left, and so leaves them alone.
        let mut adam = nn::Adam::default().build(&variables, RATE)?;
        for step in 0..self.steps {
            let examples = Examples::draw(&poses, BATCH, self.seed, step)?;
            let loss = examples.loss(&run(&examples, Mode::Train)?)?;
            let metres = loss.f_double_value(&[])?;
            if !metres.is_finite() {
                return Err(Error::Diverged(1));
            }
            adam.zero_grad();
            loss.f_backward()?;
            let time = (step as f64 + 0.5) / self.steps as f64;
            let rate = RATE * (50.0 * time).min(1.0).min((1.0 - time) / 0.8);
            muon.step(rate)?;
            adam.set_lr(rate);
            adam.step();
            progress(step + 1, metres);
        }

        let (_untracked, others) = (tch::no_grad_guard(), Repertoire::of(those(true)));
        let errors = (self.steps..self.steps + SCORED).map(|stream| {
            let examples =
                Examples::draw(others.as_ref().unwrap_or(&poses), BATCH, self.seed, stream)?;
            examples.errors(&run(&examples, Mode::Eval)?)
        });
        let errors = tch::Tensor::f_cat(&errors.collect::<Result<Vec<_>>>()?, 0)?;
        let errors = [
            errors.f_mean(Kind::Float)?.f_double_value(&[])?,
            errors.f_median()?.f_double_value(&[])?,
        ];
        Ok(Pretrained {
            weights: weights_of(&network.tensors())?,
            errors,
            held_out: those(true).count(),
        })
    }
}
