//! A custom autograd function, through the shim in `shim.cpp`.

use crate::Result;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use tch::{TchError, Tensor};
use torch_sys::C_tensor;

type Backward = dyn Fn(&Tensor) -> Result<Vec<Tensor>> + Send;

struct Closure {
    inputs: usize,
    backward: Box<Backward>,
}

unsafe extern "C" {
    fn graph_torch_with_backward(
        output: *const C_tensor,
        inputs: *const *const C_tensor,
        count: usize,
        closure: *mut c_void,
        backward: unsafe extern "C" fn(*mut c_void, *mut C_tensor, *mut *mut C_tensor) -> bool,
        release: unsafe extern "C" fn(*mut c_void),
    ) -> *mut C_tensor;
}

/// Makes `output` a function of `inputs`. Given its gradient, `backward` returns theirs, in order.
pub fn with_backward(
    output: Tensor,
    inputs: &[&Tensor],
    backward: impl Fn(&Tensor) -> Result<Vec<Tensor>> + Send + 'static,
) -> Result<Tensor> {
    let pointers: Vec<_> = inputs.iter().map(|input| input.as_ptr()).collect();
    let closure = Box::new(Closure { inputs: inputs.len(), backward: Box::new(backward) });
    // SAFETY: the tensors outlive the call, and the shim passes the closure only to the two
    // functions below, releasing it once.
    let attached = unsafe {
        let closure = Box::into_raw(closure).cast();
        graph_torch_with_backward(
            output.as_ptr(),
            pointers.as_ptr(),
            pointers.len(),
            closure,
            call,
            release,
        )
    };
    if attached.is_null() {
        return Err(TchError::Torch("autograd refused the fused MLP".into()).into());
    }
    // SAFETY: the shim made this with `new`, as tch's own tensors are made, and keeps no copy.
    Ok(unsafe { Tensor::from_ptr(attached) })
}

unsafe extern "C" fn call(
    closure: *mut c_void,
    gradient: *mut C_tensor,
    results: *mut *mut C_tensor,
) -> bool {
    // SAFETY: the shim keeps both alive during the call, and autograd locks the node around it.
    let (closure, gradient) =
        unsafe { (&*closure.cast::<Closure>(), Tensor::clone_from_ptr(gradient)) };
    match catch_unwind(AssertUnwindSafe(|| (closure.backward)(&gradient))) {
        Ok(Ok(gradients)) if gradients.len() == closure.inputs => {
            for (index, gradient) in gradients.into_iter().enumerate() {
                // SAFETY: there is a slot for each input, and the shim deletes what it finds there.
                unsafe { results.add(index).write(ManuallyDrop::new(gradient).as_mut_ptr()) };
            }
            true
        }
        _ => false,
    }
}

unsafe extern "C" fn release(closure: *mut c_void) {
    // SAFETY: this is the box from `with_backward`, and the shim's last use of it.
    drop(unsafe { Box::from_raw(closure.cast::<Closure>()) });
}
