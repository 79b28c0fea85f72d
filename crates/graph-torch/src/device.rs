use crate::{Error, Result};
use tch::{Cuda, Device, Tensor};

/// The device that `auto`, `cpu`, `cuda` or `cuda:N` names. Only `auto` falls back to the CPU.
pub fn select_device(name: &str) -> Result<Device> {
    let refuse = |cause: String| Error::Device { name: name.into(), cause };
    let index = match name {
        "auto" => return Ok(Device::cuda_if_available()),
        "cpu" => return Ok(Device::Cpu),
        "cuda" => 0,
        other => (other.strip_prefix("cuda:").and_then(|index| index.parse().ok()))
            .ok_or_else(|| refuse("the devices are auto, cpu, cuda and cuda:N".into()))?,
    };
    match Cuda::device_count() as usize {
        count if index < count => Ok(Device::Cuda(index)),
        0 if !tch::utils::has_cudart() => Err(refuse("this libtorch has no CUDA backend".into())),
        0 => Err(refuse("CUDA finds no GPU, or no driver that fits".into())),
        count => Err(refuse(format!("CUDA finds only {count} GPUs, numbered from 0"))),
    }
}

/// Readies a CPU tensor for [`upload`]. From ordinary memory the copy would wait for the GPU.
pub fn stage(tensor: Tensor, device: Device) -> Result<Tensor> {
    // tch must name a device, and for that the public `pin_memory` prints a warning on every call.
    Ok(if device.is_cuda() { tensor.f_internal_pin_memory(device)? } else { tensor })
}

/// Sends a [staged](stage) tensor to its device.
pub fn upload(staged: &Tensor, device: Device) -> Result<Tensor> {
    Ok(staged.f_to_device_(device, staged.f_kind()?, device.is_cuda(), false)?)
}
