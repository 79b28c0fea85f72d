use crate::batch_norm::BatchNorm;
use crate::{Dense, Mode, Result, fused};
use pointops::tensor::gather;
use tch::Tensor;

/// Points in groups: what a shared MLP pools.
pub struct Groups<'a> {
    /// `[clouds, points, 3]`.
    pub points: &'a Tensor,
    /// `[clouds, points, channels]`.
    pub features: Option<&'a Tensor>,
    /// `[clouds, groups, 3]`.
    pub centres: &'a Tensor,
    /// `i64` `[clouds, groups, neighbours]`, each naming one of its cloud's points.
    pub members: &'a Tensor,
}

/// Dense layers on each member's offset and features, then the maximum over each group.
#[derive(Debug)]
pub struct SharedMlp {
    pub layers: Vec<Dense>,
}

impl SharedMlp {
    /// Of a node's tensors, whose memory it shares.
    pub fn of(tensors: &[Tensor]) -> Self {
        let layer = |own: &[Tensor]| Dense {
            weight: own[0].shallow_clone(),
            norm: BatchNorm::of(&own[1..]),
        };
        Self { layers: tensors.chunks(5).map(layer).collect() }
    }

    /// The result is `[clouds, groups, last width]`.
    pub fn pool(&self, groups: &Groups, mode: Mode) -> Result<Tensor> {
        match fused::Backend::of(&self.layers, groups)? {
            Some(backend) => fused::pool(backend, &self.layers, groups, mode),
            None => self.pool_by_layers(groups, mode),
        }
    }

    /// The definition. It runs on any device, and the fused operation is tested against it.
    pub fn pool_by_layers(&self, groups: &Groups, mode: Mode) -> Result<Tensor> {
        let mut rows =
            gather(groups.points, groups.members)?.f_sub(&groups.centres.f_unsqueeze(2)?)?;
        if let Some(features) = groups.features {
            rows = Tensor::f_cat(&[rows, gather(features, groups.members)?], -1)?;
        }
        rows = rows.f_flatten(0, 2)?;
        for layer in &self.layers {
            rows = layer.forward(&rows, mode)?;
        }
        Ok(rows.f_unflatten(0, groups.members.size())?.f_max_dim(2, false)?.0)
    }
}
