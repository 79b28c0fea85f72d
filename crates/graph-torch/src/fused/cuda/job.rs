//! The structs and constants of the kernels' source, where they are explained.

use bytemuck::Zeroable;
use tch::Tensor;

pub const THREADS: usize = 256;
pub const DEPTH: usize = 32;
pub const STRIP: usize = 64;
pub const TILE_ROWS: usize = 128;
pub const COPIES: usize = 16;
pub const NORM_ROWS: usize = 6;

/// Memory on the device, or null.
#[derive(Clone, Copy, Zeroable)]
#[repr(transparent)]
pub struct Address(usize);

impl Address {
    pub fn of<'a>(tensor: impl Into<Option<&'a Tensor>>) -> Self {
        Self(tensor.into().map_or(0, |tensor| tensor.data_ptr().expose_provenance()))
    }
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Members {
    pub points: Address,
    pub centres: Address,
    pub indices: Address,
    pub offsets: Address,
    pub projected: Address,
    pub of_projected: Address,
    pub rows: u32,
    pub neighbours: u32,
    pub groups_a_cloud: u32,
    pub points_a_cloud: u32,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Layer {
    pub weight: Address,
    pub gamma: Address,
    pub beta: Address,
    pub running_mean: Address,
    pub running_variance: Address,
    pub norm: Address,
    pub linear: Address,
    pub gradient: Address,
    pub winners: Address,
    pub places: Address,
    pub totals: Address,
    pub of_weight: Address,
    pub of_gamma: Address,
    pub of_beta: Address,
    pub width: u32,
    pub channels: u32,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Job {
    pub members: Members,
    pub below: Layer,
    pub layer: Layer,
    pub output: Address,
    pub batch_rows: u32,
    pub rows_a_block: u32,
    pub momentum: f32,
    pub epsilon: f32,
}
