//! The operations on tch tensors, with results on the tensors' device.
//!
//! Clouds are `f32` `[clouds, points, 3]` and queries `[clouds, queries, 3]`, of any strides.
//! Indices are `i64`. Gradients flow through [`gather`] and [`interpolate`], not through searches.
//!
//! ```
//! use pointops::tensor;
//! use tch::{Device, Kind, Tensor};
//!
//! let clouds = Tensor::rand([4, 512, 3], (Kind::Float, Device::cuda_if_available()));
//! let centroids = tensor::gather(&clouds, &tensor::farthest_point_sample(&clouds, 128)?)?;
//! let near = tensor::knn_within(&clouds, &centroids, 0.2, 48)?;
//! assert_eq!(tensor::gather(&clouds, &near.indices)?.size(), [4, 128, 48, 3]);
//! # Ok::<(), pointops::Error>(())
//! ```

mod clouds;
mod cpu;
#[cfg(feature = "cuda")]
mod cuda;
mod features;
mod operations;
pub mod threads;

pub use clouds::Clouds;
pub use features::{gather, interpolate};
pub use operations::{
    Neighbours, ball_query, farthest_point_sample, farthest_point_sample_from, knn, knn_within,
};
