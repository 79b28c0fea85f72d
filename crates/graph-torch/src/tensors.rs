//! Between tch's tensors and plain arrays.

use crate::Result;
use graph::Weights;
use ndarray::ArrayD;
use std::collections::BTreeMap;
use tch::{Device, Kind, Tensor};

/// Tensors by name.
pub type Tensors = BTreeMap<String, Tensor>;

pub fn signed(shape: &[usize]) -> Vec<i64> {
    shape.iter().map(|&size| size as i64).collect()
}

fn shape_of(tensor: &Tensor) -> Vec<usize> {
    tensor.size().into_iter().map(|size| size as usize).collect()
}

/// A CPU tensor of these values, made on the calling thread alone.
///
/// tch's `from_slice` first clears its tensor in parallel. On a loader's thread that starts a second
/// OpenMP team, and with more threads than cores OpenMP sleeps between all of the network's steps.
#[allow(unsafe_code, reason = "writes a new tensor's memory")]
pub fn tensor_of(values: &[f32], shape: &[usize]) -> Result<Tensor> {
    let tensor = Tensor::f_empty([values.len() as i64], (Kind::Float, Device::Cpu))?;
    if !values.is_empty() {
        // SAFETY: the tensor is new and contiguous, with room for exactly these values.
        unsafe { tensor.data_ptr().cast::<f32>().copy_from(values.as_ptr(), values.len()) };
    }
    Ok(tensor.f_view(&signed(shape)[..])?)
}

/// Copies of some tensors.
pub fn weights_of(tensors: &Tensors) -> Result<Weights> {
    let array = |(name, tensor): (&String, &Tensor)| {
        let values = Vec::<f32>::try_from(tensor.f_detach()?.f_reshape(-1)?)?;
        let array = ArrayD::from_shape_vec(shape_of(tensor), values).expect("its own shape");
        Ok((name.clone(), array))
    };
    tensors.iter().map(array).collect()
}

/// Fills `tensors` from `weights`, which must hold exactly those, finite and of those shapes.
pub fn restore(tensors: &Tensors, weights: &Weights) -> Result<()> {
    graph::check_tensors(weights, tensors.iter().map(|(name, own)| (&**name, shape_of(own))))?;
    for (name, tensor) in tensors {
        let array = weights[name].as_standard_layout();
        tensor
            .f_detach()?
            .f_copy_(&tensor_of(array.as_slice().unwrap_or_default(), array.shape())?)?;
    }
    Ok(())
}
