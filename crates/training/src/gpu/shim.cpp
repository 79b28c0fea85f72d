// What tch lacks on a GPU: CUDA graphs, streams and the allocator's figures.

#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <string>

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace {

// The header of `at::cuda::CUDAGraph` needs the CUDA toolkit, and its library may not be there. So
// its members are found by their names, which libtorch 2.11 to 2.16 share.
template <class Function>
Function* find(const char* name) {
#ifdef __linux__
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
#else
  return nullptr;
#endif
}

struct Graph {
  // Many times the size of a `CUDAGraph`.
  alignas(64) char storage[16384];
};

using Pool = c10::MempoolId_t;
// `cudaStreamCaptureModeThreadLocal`, since the loader's threads go on calling CUDA.
constexpr int THREAD_LOCAL = 1;

const struct {
  Pool (*new_pool)() = find<Pool()>("_ZN2at4cuda17graph_pool_handleEv");
  void (*construct)(Graph*, bool) = find<void(Graph*, bool)>("_ZN2at4cuda9CUDAGraphC1Eb");
  void (*begin)(Graph*, Pool, int) =
      find<void(Graph*, Pool, int)>("_ZN2at4cuda9CUDAGraph13capture_beginESt4pairIyyE21cudaStreamCaptureMode");
  void (*end)(Graph*) = find<void(Graph*)>("_ZN2at4cuda9CUDAGraph11capture_endEv");
  void (*replay)(Graph*) = find<void(Graph*)>("_ZN2at4cuda9CUDAGraph6replayEv");
  void (*destroy)(Graph*) = find<void(Graph*)>("_ZN2at4cuda9CUDAGraphD1Ev");
} cuda;

// Null, or what libtorch threw. That lasts until this thread's next call.
template <class Work>
const char* attempt(Work work) noexcept {
  static thread_local std::string problem;
  try {
    work();
    return nullptr;
  } catch (const c10::Error& error) {
    problem = error.what_without_backtrace();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  return problem.c_str();
}

c10::Device device(int gpu) { return {c10::kCUDA, static_cast<c10::DeviceIndex>(gpu)}; }

}  // namespace

extern "C" bool pointact_has_graphs() noexcept {
  return cuda.new_pool && cuda.construct && cuda.begin && cuda.end && cuda.replay && cuda.destroy;
}

// Records what `work` queues. A `pool` of zeros is replaced by a new one.
extern "C" const char* pointact_record(int gpu, unsigned long long* pool, void (*work)(void*), void* context,
                                       Graph** graph) noexcept {
  return attempt([&] {
    // A graph has memory of its own, so what is cached for plain calls is of no more use.
    c10::getDeviceAllocator(c10::kCUDA)->emptyCache();
    const c10::impl::VirtualGuardImpl streams(c10::kCUDA);
    const c10::Stream current = streams.getStream(device(gpu));
    // The default stream cannot be recorded.
    const bool is_default = current == streams.getDefaultStream(device(gpu));
    const c10::StreamGuard guard(is_default ? streams.getStreamFromGlobalPool(device(gpu)) : current);
    if (pool[0] == 0 && pool[1] == 0) std::tie(pool[0], pool[1]) = cuda.new_pool();
    auto fresh = std::make_unique<Graph>();
    cuda.construct(fresh.get(), false);
    *graph = fresh.release();
    cuda.begin(*graph, {pool[0], pool[1]}, THREAD_LOCAL);
    work(context);
    cuda.end(*graph);
  });
}

extern "C" const char* pointact_replay(Graph* graph) noexcept {
  return attempt([&] { cuda.replay(graph); });
}

extern "C" void pointact_release(Graph* graph) noexcept {
  cuda.destroy(graph);
  delete graph;
}

extern "C" const char* pointact_take_own_stream(int gpu) noexcept {
  return attempt([&] {
    const c10::impl::VirtualGuardImpl streams(c10::kCUDA);
    streams.exchangeStream(streams.getStreamFromGlobalPool(device(gpu)));
  });
}

extern "C" const char* pointact_peak_bytes(int gpu, int64_t* bytes) noexcept {
  return attempt([&] { *bytes = c10::getDeviceAllocator(c10::kCUDA)->getDeviceStats(gpu).reserved_bytes[0].peak; });
}
