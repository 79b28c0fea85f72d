// What tch lacks: an autograd node whose backward pass is a Rust closure, bf16 autocast and TF32.

#include <ATen/Context.h>
#include <ATen/autocast_mode.h>
#include <torch/csrc/autograd/custom_function.h>

#include <memory>

namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Stores one new tensor for each input and returns true, or returns false.
using Backward = bool (*)(void* closure, at::Tensor* gradient, at::Tensor** gradients);
using Release = void (*)(void* closure);

struct Closure : torch::CustomClassHolder {
  Closure(void* data, Backward backward, Release release)
      : data(data), backward(backward), release(release) {}
  ~Closure() override { release(data); }

  void* data;
  Backward backward;
  Release release;
};

// Wrapped, so that autograd does not take the output for an input.
struct Computed {
  at::Tensor output;
  c10::intrusive_ptr<Closure> closure;
};

struct FusedMlp : torch::autograd::Function<FusedMlp> {
  static at::Tensor forward(AutogradContext* context, at::TensorList inputs, const Computed& computed) {
    context->save_for_backward(inputs.vec());
    context->saved_data["closure"] = c10::IValue::make_capsule(computed.closure);
    return computed.output;
  }

  static variable_list backward(AutogradContext* context, variable_list output_gradients) {
    TORCH_CHECK(!at::GradMode::is_enabled(), "the fused MLP has no second derivative");
    // Unpacking also refuses inputs that were changed in place after the forward pass.
    const size_t count = context->get_saved_variables().size();
    const auto* closure = static_cast<Closure*>(context->saved_data["closure"].toCapsule().get());
    std::vector<at::Tensor*> owned(count);
    TORCH_CHECK(closure->backward(closure->data, &output_gradients[0], owned.data()),
                "the fused MLP's backward pass failed");
    variable_list gradients;
    for (at::Tensor* gradient : owned) {
      gradients.push_back(*std::unique_ptr<at::Tensor>(gradient));
    }
    gradients.emplace_back();  // For `computed`.
    return gradients;
  }
};

}  // namespace

// Takes the closure. Returns a new tensor, or null if libtorch threw.
extern "C" at::Tensor* graph_torch_with_backward(const at::Tensor* output, const at::Tensor* const* inputs,
                                               size_t count, void* data, Backward backward,
                                               Release release) noexcept {
  try {
    const Computed computed{*output, c10::make_intrusive<Closure>(data, backward, release)};
    variable_list list;
    for (size_t index = 0; index < count; ++index) list.push_back(*inputs[index]);
    return new at::Tensor(FusedMlp::apply(at::TensorList(list), computed));
  } catch (...) {
    return nullptr;
  }
}

// For the calling thread.
extern "C" void graph_torch_set_bf16(bool enabled) noexcept {
  for (const auto device : {at::kCPU, at::kCUDA}) {
    at::autocast::set_autocast_dtype(device, at::kBFloat16);
    at::autocast::set_autocast_enabled(device, enabled);
  }
  // The cache holds casts of the weights, which the next step changes.
  at::autocast::clear_cache();
}

// For the whole process.
extern "C" void graph_torch_set_tf32(bool enabled) noexcept { at::globalContext().setAllowTF32CuBLAS(enabled); }
