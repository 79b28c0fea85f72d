//! AdamW. tch's own cannot save its state, which resuming needs.

use crate::Result;
use models::archive::Tensors;
use tch::Tensor;

const BETAS: [f64; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-8;

pub struct AdamW {
    slots: Vec<Slot>,
    weight_decay: f64,
}

struct Slot {
    name: String,
    parameter: Tensor,
    /// Running means of the gradient and of its square.
    moments: [Tensor; 2],
}

impl AdamW {
    pub fn new(parameters: Tensors, weight_decay: f64) -> Result<Self> {
        let mut slots = Vec::new();
        for (name, parameter) in parameters {
            let moments = [parameter.f_zeros_like()?, parameter.f_zeros_like()?];
            slots.push(Slot { name, parameter, moments });
        }
        Ok(Self { slots, weight_decay })
    }

    /// Its state, sharing memory with it.
    pub fn tensors(&self) -> Tensors {
        let named = self.slots.iter().flat_map(|slot| {
            let kinds = ["mean", "square"].iter().zip(&slot.moments);
            kinds.map(|(kind, moment)| {
                (format!("adamw.{kind}.{}", slot.name), moment.shallow_clone())
            })
        });
        named.collect()
    }

    /// Takes step number `step`, counted from 0, down the gradient of `loss`.
    pub fn step(&mut self, loss: &Tensor, step: usize, rate: f64) -> Result<()> {
        let parameters: Vec<_> = self.slots.iter().map(|slot| &slot.parameter).collect();
        let gradients = Tensor::f_run_backward(&[loss], &parameters, false, false)?;
        let [mean_share, square_share] = BETAS.map(|beta| 1.0 - beta.powf(step as f64 + 1.0));
        let _untracked = tch::no_grad_guard();
        for (slot, gradient) in self.slots.iter_mut().zip(gradients) {
            let Slot { parameter, moments: [mean, square], .. } = slot;
            let mut scratch = parameter.f_empty_like()?;
            scratch.f_copy_(&gradient)?;
            let _ = mean.f_lerp_(&scratch, 1.0 - BETAS[0])?;
            let _ = square.f_lerp_(&scratch.f_square_()?, 1.0 - BETAS[1])?;
            if parameter.dim() > 1 {
                let _ = parameter.f_mul_scalar_(1.0 - rate * self.weight_decay)?;
            }
            // The rate and both bias corrections are folded into the divisor.
            let divisor = (square.f_sqrt_out(&scratch)?)
                .f_add_scalar_(EPSILON * square_share.sqrt())?
                .f_mul_scalar_(-mean_share / (rate * square_share.sqrt()))?;
            let _ = parameter.f_addcdiv_(mean, &divisor)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tch::nn::{self, OptimizerConfig, VarStore};
    use tch::{Device, Kind};

    #[test]
    fn it_follows_libtorchs_adamw() {
        let start = Tensor::from_slice(&[0.5f32, -1.0, 2.0, 0.0, 1e-3, 3.0]).view([2, 3]);
        let loss = |weight: &Tensor| (weight.sin() * &start + weight.square()).sum(Kind::Float);
        let store = VarStore::new(Device::Cpu);
        let theirs = store.root().var_copy("weight", &start);
        let mut reference = nn::AdamW::default().wd(0.3).build(&store, 0.0).unwrap();
        let ours = start.copy().set_requires_grad(true);
        let mut optimiser =
            AdamW::new([("weight".into(), ours.shallow_clone())].into(), 0.3).unwrap();
        for step in 0..20 {
            let rate = 0.01 * (step + 1) as f64;
            reference.set_lr(rate);
            reference.backward_step(&loss(&theirs));
            optimiser.step(&loss(&ours), step, rate).unwrap();
        }
        assert!(
            ours.allclose(&theirs, 0.0, 1e-5, false) && !ours.allclose(&start, 0.0, 0.1, false)
        );
    }
}
