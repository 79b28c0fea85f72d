//! AdamW. tch's own cannot save its state, which resuming needs.
//!
//! The parameters are moved into one flat tensor, so a step is a few operations however many there
//! are, and a team sums its gradients in one message.

use crate::Result;
use graph_torch::Tensors;
use tch::{Device, Kind, Tensor};

const BETAS: [f64; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-8;
/// Each parameter starts on a cache line.
const ALIGNMENT: usize = 16;

pub struct AdamW {
    slots: Vec<Slot>,
    values: Tensor,
    /// The part of `values` that decays: the matrices, not the biases or norms.
    decayed: Tensor,
    /// What has been added since the last step.
    pub gradient: Tensor,
    /// Running means of the gradient and of its square.
    moments: [Tensor; 2],
    /// Zeros, for the gaps between the parameters.
    padding: Tensor,
    weight_decay: f64,
}

struct Slot {
    name: String,
    /// Contiguous, or a transposed matrix.
    parameter: Tensor,
    offset: usize,
}

impl Slot {
    /// Its part of a flat tensor, laid out as the parameter is.
    fn within(&self, flat: &Tensor) -> Result<Tensor> {
        Ok(flat.f_as_strided(self.parameter.size(), self.parameter.stride(), self.offset as i64)?)
    }
}

impl AdamW {
    pub fn new(parameters: Tensors, weight_decay: f64, device: Device) -> Result<Self> {
        let mut parameters: Vec<_> = parameters.into_iter().collect();
        parameters.sort_by_key(|(_, parameter)| parameter.dim() < 2);
        let (mut slots, mut length, mut decayed) = (Vec::new(), 0, 0);
        for (name, parameter) in parameters {
            let offset = length;
            length += parameter.numel().next_multiple_of(ALIGNMENT);
            decayed = if parameter.dim() > 1 { length } else { decayed };
            slots.push(Slot { name, parameter, offset });
        }
        let zeros = || Tensor::f_zeros([length as i64], (Kind::Float, device));
        let values = zeros()?;
        for slot in &mut slots {
            let mut place = slot.within(&values)?;
            place.f_copy_(&slot.parameter.f_detach()?)?;
            slot.parameter.f_set_data(&place)?;
        }
        let (decayed, moments) = (values.f_narrow(0, 0, decayed as i64)?, [zeros()?, zeros()?]);
        let padding = Tensor::f_zeros([ALIGNMENT as i64], (Kind::Float, device))?;
        Ok(Self { slots, values, decayed, gradient: zeros()?, moments, padding, weight_decay })
    }

    /// Its state, sharing memory with it.
    pub fn tensors(&self) -> Result<Tensors> {
        let mut tensors = Tensors::new();
        for (kind, moment) in ["mean", "square"].iter().zip(&self.moments) {
            for slot in &self.slots {
                tensors.insert(format!("adamw.{kind}.{}", slot.name), slot.within(moment)?);
            }
        }
        Ok(tensors)
    }

    /// Adds the gradient of `loss`.
    pub fn accumulate(&self, loss: &Tensor) -> Result<()> {
        let parameters: Vec<_> = self.slots.iter().map(|slot| &slot.parameter).collect();
        let gradients = Tensor::f_run_backward(&[loss], &parameters, false, false)?;
        let mut pieces = Vec::new();
        for (Slot { parameter, .. }, gradient) in self.slots.iter().zip(gradients) {
            let as_stored =
                if parameter.is_contiguous() { gradient } else { gradient.f_transpose(0, 1)? };
            pieces.push(as_stored.f_reshape(-1)?);
            let gap = parameter.numel().next_multiple_of(ALIGNMENT) - parameter.numel();
            if gap > 0 {
                pieces.push(self.padding.f_narrow(0, 0, gap as i64)?);
            }
        }
        let _ = self.gradient.shallow_clone().f_add_(&Tensor::f_cat(&pieces, 0)?)?;
        Ok(())
    }

    /// The parameters and its own state, as flat tensors.
    pub fn flat(&self) -> [&Tensor; 3] {
        [&self.values, &self.moments[0], &self.moments[1]]
    }

    /// Takes step number `step`, counted from 0, and clears the gradient.
    pub fn step(&mut self, step: usize, rate: f64) -> Result<()> {
        let [mean_share, square_share] = BETAS.map(|beta| 1.0 - beta.powf(step as f64 + 1.0));
        let Self { gradient, moments: [mean, square], .. } = self;
        let _ = mean.f_lerp_(gradient, 1.0 - BETAS[0])?;
        let _ = square.f_lerp_(&gradient.f_square_()?, 1.0 - BETAS[1])?;
        let _ = self.decayed.f_mul_scalar_(1.0 - rate * self.weight_decay)?;
        // The rate and both bias corrections are folded into the divisor.
        let divisor = (square.f_sqrt_out(gradient)?)
            .f_add_scalar_(EPSILON * square_share.sqrt())?
            .f_mul_scalar_(-mean_share / (rate * square_share.sqrt()))?;
        let _ = self.values.f_addcdiv_(mean, &divisor)?;
        let _ = gradient.f_zero_()?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tch::nn::{self, OptimizerConfig, VarStore};

    #[test]
    fn it_follows_libtorchs_adamw_and_spares_vectors_the_decay() {
        let matrix = Tensor::from_slice(&[0.5f32, -1.0, 2.0, 0.0, 1e-3, 3.0]).view([2, 3]).tr();
        for (start, decay) in [(matrix.shallow_clone(), 0.3), (matrix.reshape(-1), 0.0)] {
            let loss = |weight: &Tensor| (weight.sin() * &start + weight.square()).sum(Kind::Float);
            let store = VarStore::new(Device::Cpu);
            let theirs = store.root().var_copy("weight", &start);
            let mut reference = nn::AdamW::default().wd(decay).build(&store, 0.0).unwrap();
            let [ours, other] = [&start, &matrix].map(|start| start.copy().set_requires_grad(true));
            let named = [("b".into(), ours.shallow_clone()), ("a".into(), other.shallow_clone())];
            let mut optimiser = AdamW::new(named.into(), 0.3, Device::Cpu).unwrap();
            for step in 0..20 {
                let rate = 0.01 * (step + 1) as f64;
                reference.set_lr(rate);
                reference.backward_step(&loss(&theirs));
                for share in [0.25, 0.75] {
                    optimiser.accumulate(&(loss(&ours) * share + other.sum(Kind::Float))).unwrap();
                }
                optimiser.step(step, rate).unwrap();
            }
            assert!(ours.allclose(&theirs, 0.0, 1e-5, false));
            assert!(!ours.allclose(&start, 0.0, 0.1, false));
        }
    }
}
