//! CPU tensors as slices.

use crate::Result;
use std::ops::{Deref, DerefMut};
use std::slice;
use tch::kind::Element;
use tch::{Device, Tensor};

/// A tensor's values in row-major order, to read. They are copied only if they have to be.
pub struct Shared<T> {
    tensor: Tensor,
    values: *const T,
    length: usize,
}

// SAFETY: other threads only get the slice. The tensor is there to keep it alive.
unsafe impl<T: Sync> Sync for Shared<T> {}
// SAFETY: tensors may be sent, and the pointer is into this one.
unsafe impl<T: Send> Send for Shared<T> {}

impl<T: Element> Shared<T> {
    pub fn new(tensor: &Tensor) -> Result<Self> {
        let mut tensor = tensor.f_detach()?;
        // Even a conversion that changes nothing is a call of libtorch, and a small model makes many.
        if tensor.device() != Device::Cpu || tensor.f_kind()? != T::KIND || !tensor.is_contiguous()
        {
            tensor = tensor.f_to_device(Device::Cpu)?.f_to_kind(T::KIND)?.f_contiguous()?;
        }
        let length = tensor.numel();
        let values = if length == 0 { std::ptr::dangling() } else { tensor.data_ptr() as *const T };
        Ok(Self { tensor, values, length })
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `new` made the tensor contiguous, on the CPU and of this element.
        unsafe { slice::from_raw_parts(self.values, self.length) }
    }
}

/// A new tensor, to write. Its values start undefined.
pub struct Buffer<T>(Shared<T>);

impl<T: Element> Buffer<T> {
    pub fn new(shape: &[usize]) -> Result<Self> {
        let shape: Vec<_> = shape.iter().map(|&size| size as i64).collect();
        Ok(Self(Shared::new(&Tensor::f_empty(shape, (T::KIND, Device::Cpu))?)?))
    }

    pub fn into_tensor(self) -> Tensor {
        self.0.tensor
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `Shared`, and nothing else has this tensor yet.
        unsafe { slice::from_raw_parts_mut(self.0.values.cast_mut(), self.0.length) }
    }
}
