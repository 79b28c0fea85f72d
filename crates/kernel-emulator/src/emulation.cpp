// Goes before a program's source. Each thread of a block is a coroutine that runs until it
// has to wait for its warp or its block. Warps drift as far apart as their barriers allow, in
// rising order in one block and falling order in the next, so a missing barrier gives wrong results.

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>

namespace {

struct Index {
  unsigned x;
};
thread_local Index threadIdx, blockIdx, blockDim;

enum class State { running, at_warp_barrier, at_block_barrier, finished };

struct Thread {
  ucontext_t context;
  State state;
  // What it offers its warp. Exchanges alternate, so that one can be read while the next is made.
  uint64_t offered[2];
  unsigned exchanges;
  char stack[32 * 1024];
};

thread_local ucontext_t scheduler;
thread_local std::unique_ptr<Thread[]> threads(new Thread[1024]);
thread_local std::function<void()> kernel;

void wait(State state) {
  threads[threadIdx.x].state = state;
  swapcontext(&threads[threadIdx.x].context, &scheduler);
}

// Offers a value, and returns a function that reads any lane's.
template <class T>
auto exchange(T value) {
  const unsigned turn = threads[threadIdx.x].exchanges++ % 2;
  threads[threadIdx.x].offered[turn] = (uint64_t)value;
  wait(State::at_warp_barrier);
  const Thread* warp = &threads[threadIdx.x / 32 * 32];
  return [=](unsigned lane) { return (T)warp[lane].offered[turn]; };
}

void __syncthreads() { wait(State::at_block_barrier); }

template <class T>
T __shfl_sync(unsigned, T value, unsigned lane) { return exchange(value)(lane); }

template <class T>
T __shfl_xor_sync(unsigned, T value, unsigned flip) { return exchange(value)(threadIdx.x % 32 ^ flip); }

template <class T>
T __shfl_up_sync(unsigned, T value, unsigned by) {
  const unsigned lane = threadIdx.x % 32;
  return exchange(value)(lane < by ? lane : lane - by);
}

unsigned __ballot_sync(unsigned, bool vote) {
  const auto read = exchange(vote);
  unsigned votes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) votes |= (unsigned)read(lane) << lane;
  return votes;
}

[[maybe_unused]] int __reduce_max_sync(unsigned, int value) {
  const auto read = exchange(value);
  for (unsigned lane = 0; lane < 32; ++lane) value = read(lane) > value ? read(lane) : value;
  return value;
}

// Returns the state in which the whole warp stops, or `running` if its lanes part ways.
State run_warp(unsigned first) {
  for (;;) {
    for (threadIdx.x = first; threadIdx.x < first + 32; ++threadIdx.x) {
      swapcontext(&scheduler, &threads[threadIdx.x].context);
    }
    for (unsigned lane = 1; lane < 32; ++lane) {
      if (threads[first + lane].state != threads[first].state) return State::running;
    }
    if (threads[first].state != State::at_warp_barrier) return threads[first].state;
  }
}

bool run_block() {
  for (unsigned number = 0; number < blockDim.x; ++number) {
    Thread& thread = threads[number];
    getcontext(&thread.context);
    thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    thread.exchanges = 0;
    makecontext(&thread.context, [] { kernel(), wait(State::finished); }, 0);
  }
  for (const unsigned warps = blockDim.x / 32;;) {
    unsigned finished = 0;
    for (unsigned turn = 0; turn < warps; ++turn) {
      const State state = run_warp(32 * (blockIdx.x % 2 ? warps - 1 - turn : turn));
      if (state == State::running) return false;
      finished += state == State::finished;
    }
    if (finished > 0) return finished == warps;
  }
}

// False for a launch that a GPU would refuse, or in which threads miss each other's barriers.
bool launch(unsigned blocks, unsigned block_size, std::initializer_list<unsigned> bounds) {
  if (blocks == 0 || block_size == 0 || block_size > *bounds.begin() || block_size % 32 != 0) return false;
  blockDim.x = block_size;
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    if (!run_block()) return false;
  }
  return true;
}

// Only one thread runs at a time.
template <class T>
void atomicAdd(T* sum, T value) { *sum += value; }

template <class T>
void atomicMax(T* most, T value) { *most = std::max(*most, value); }

}  // namespace

using std::max, std::min, std::sqrt;

#define __device__
#define __forceinline__ inline
#define __shared__ static thread_local
#define __popc __builtin_popcount
#define __ffs __builtin_ffs
#define __float_as_int(value) __builtin_bit_cast(int, value)
#define __int_as_float(value) __builtin_bit_cast(float, value)

#define KERNEL(name, Job, ...)                                                              \
  static void name##_thread(const Job& job);                                                \
  extern "C" bool name(unsigned blocks, unsigned block_size, const Job* job, size_t size) { \
    kernel = [=] { name##_thread(*job); };                                                  \
    return size == sizeof(Job) && launch(blocks, block_size, {__VA_ARGS__});                \
  }                                                                                         \
  static void name##_thread(const Job& job)

