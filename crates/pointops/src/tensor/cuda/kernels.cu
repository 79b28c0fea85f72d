// Compiled by NVRTC with fused multiply-adds off, and by the host's compiler for the emulation.
//
// A squared distance is never negative, so its bits order as its value does. Every kernel takes
// one struct, which `launch.rs` mirrors. A null `lengths` means that every cloud is full.

typedef long long i64;
typedef unsigned long long u64;

#define WARP 32
#define ALL_LANES 0xffffffffu
#define INFINITY_BITS 0x7f800000
#define NO_POINT 0x7fffffff

struct Clouds {
  const float* points;
  const i64* lengths;
  i64 capacity;
};

struct Point {
  float x, y, z;
};

__device__ inline int length_of(const Clouds& clouds, i64 cloud) {
  return (int)(clouds.lengths ? clouds.lengths[cloud] : clouds.capacity);
}

__device__ inline Point point_of(const Clouds& clouds, i64 cloud, i64 index) {
  const float* at = clouds.points + (cloud * clouds.capacity + index) * 3;
  return Point{at[0], at[1], at[2]};
}

__device__ inline float squared_distance(Point a, Point b) {
  const float dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
  return dx * dx + dy * dy + dz * dz;
}

// ---- Farthest point sampling: a block for each cloud.

struct Sampling {
  Clouds clouds;
  const i64* starts;  // Null for index 0.
  i64 count;
  i64* picks;
  int* gaps;  // Only for `sample_from_memory`.
};

// A gap's bits, or -1 for a point that is picked or not there.
struct Candidate {
  int gap, index;
};

__device__ inline int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(ALL_LANES, value);
#else
  for (int step = WARP / 2; step > 0; step /= 2) {
    const int other = __shfl_xor_sync(ALL_LANES, value, step);
    value = other > value ? other : value;
  }
  return value;
#endif
}

__device__ inline Candidate warp_best(Candidate mine) {
  const int gap = warp_max(mine.gap);
  return Candidate{gap, -warp_max(mine.gap == gap ? -mine.index : -NO_POINT)};
}

// Rounds alternate between two rows of shared memory, which saves a second barrier.
__device__ inline int block_best(Candidate mine, int round) {
  __shared__ Candidate of_warps[2][WARP];
  const int lane = threadIdx.x % WARP;
  const Candidate of_warp = warp_best(mine);
  if (lane == 0) of_warps[round % 2][threadIdx.x / WARP] = of_warp;
  __syncthreads();
  const bool is_warp = lane < (int)(blockDim.x / WARP);
  return warp_best(is_warp ? of_warps[round % 2][lane] : Candidate{-1, NO_POINT}).index;
}

// Takes a new pick into account for one point. A thread sees its points in rising order.
__device__ inline int narrow(int gap, Point point, int index, Point last, int pick, Candidate& best) {
  // Without its sign, a NaN's bits are above every gap, so it can never make one negative.
  const int distance = __float_as_int(squared_distance(point, last)) & 0x7fffffff;
  gap = index == pick ? -1 : (distance < gap ? distance : gap);
  if (gap > best.gap) best = Candidate{gap, index};
  return gap;
}

template <class NarrowAll>
__device__ inline void pick_all(const Sampling& job, NarrowAll narrow_all) {
  const i64 cloud = blockIdx.x;
  int pick = job.starts ? (int)job.starts[cloud] : 0;
  for (int round = 0;; ++round) {
    if (threadIdx.x == 0) job.picks[cloud * job.count + round] = pick;
    if (round + 1 == job.count) return;
    Candidate best{-1, NO_POINT};
    narrow_all(point_of(job.clouds, cloud, pick), pick, best);
    pick = block_best(best, round);
  }
}

template <int ITEMS>
__device__ inline void sample_from_registers(const Sampling& job) {
  const int length = length_of(job.clouds, blockIdx.x);
  Point points[ITEMS];
  int gaps[ITEMS];
#pragma unroll
  for (int item = 0; item < ITEMS; ++item) {
    const int index = item * blockDim.x + threadIdx.x;
    points[item] = point_of(job.clouds, blockIdx.x, index < length ? index : 0);
    gaps[item] = index < length ? INFINITY_BITS : -1;
  }
  pick_all(job, [&](Point last, int pick, Candidate& best) {
#pragma unroll
    for (int item = 0; item < ITEMS; ++item) {
      gaps[item] = narrow(gaps[item], points[item], item * blockDim.x + threadIdx.x, last, pick, best);
    }
  });
}

KERNEL(sample_4_a_thread, Sampling, 1024) {
  sample_from_registers<4>(job);
}

KERNEL(sample_8_a_thread, Sampling, 1024) {
  sample_from_registers<8>(job);
}

KERNEL(sample_from_memory, Sampling, 1024) {
  const i64 length = length_of(job.clouds, blockIdx.x);
  int* gaps = job.gaps + blockIdx.x * job.clouds.capacity;
  for (i64 index = threadIdx.x; index < length; index += blockDim.x) gaps[index] = INFINITY_BITS;
  pick_all(job, [&](Point last, int pick, Candidate& best) {
    for (i64 index = threadIdx.x; index < length; index += blockDim.x) {
      const Point point = point_of(job.clouds, blockIdx.x, index);
      gaps[index] = narrow(gaps[index], point, (int)index, last, pick, best);
    }
  });
}

// ---- Neighbour search: a warp for each query.

struct Search {
  Clouds clouds, queries;
  i64 rows;  // Of all clouds' queries.
  i64 k;
  i64* indices;
  float* distances;
  i64* counts;
  float reach;  // The squared radius.
};

// One query, and its row of the output.
struct Row {
  const Search& job;
  i64 number, cloud;
  int lane, points;
  Point query;

  __device__ Row(const Search& job, i64 number)
      : job(job), number(number), cloud(number / job.queries.capacity), lane(threadIdx.x % WARP) {
    const i64 place = number % job.queries.capacity;
    points = place < length_of(job.queries, cloud) ? length_of(job.clouds, cloud) : 0;
    query = point_of(job.queries, cloud, place);
  }

  __device__ float distance_to(i64 index) const {
    return squared_distance(point_of(job.clouds, cloud, index), query);
  }

  __device__ void write(i64 slot, i64 index, float distance) const {
    job.indices[number * job.k + slot] = index;
    job.distances[number * job.k + slot] = distance;
  }

  __device__ void finish(i64 hits, int first) const {
    const float distance = hits > 0 ? distance_to(first) : __int_as_float(INFINITY_BITS);
    for (i64 slot = hits + lane; slot < job.k; slot += WARP) write(slot, hits > 0 ? first : 0, distance);
    if (lane == 0) job.counts[number] = hits;
  }
};

__device__ inline i64 row_number() {
  return ((i64)blockIdx.x * blockDim.x + threadIdx.x) / WARP;
}

KERNEL(first_inside, Search, 128) {
  if (row_number() >= job.rows) return;
  const Row row(job, row_number());
  i64 hits = 0;
  int first = 0;
  for (i64 start = 0; start < row.points && hits < job.k; start += WARP) {
    const i64 index = start + row.lane;
    const float distance = index < row.points ? row.distance_to(index) : job.reach;
    const unsigned inside = __ballot_sync(ALL_LANES, distance < job.reach);
    const i64 slot = hits + __popc(inside & ((1u << row.lane) - 1));
    if (distance < job.reach && slot < job.k) row.write(slot, index, distance);
    if (hits == 0) first = (int)start + __ffs(inside) - 1;
    hits += __popc(inside);
  }
  row.finish(hits < job.k ? hits : job.k, first);
}

// The warp holds a sorted list of (distance, index) keys, two a lane. A larger `k` takes more
// passes over the cloud, each starting after the last key of the one before.
KERNEL(nearest, Search, 128) {
  if (row_number() >= job.rows) return;
  const Row row(job, row_number());
  const u64 beyond = (u64)(__float_as_int(job.reach) + 1u) << 32;
  u64 floor = 0;
  i64 hits = 0;
  int first = 0;
  while (hits < job.k) {
    const int wanted = job.k - hits < 2 * WARP ? (int)(job.k - hits) : 2 * WARP;
    u64 even = beyond, odd = beyond, last = beyond;
    for (i64 start = 0; start < row.points; start += WARP) {
      const i64 index = start + row.lane;
      const unsigned bits = index < row.points ? __float_as_int(row.distance_to(index)) : ~0u;
      const u64 mine = (u64)bits << 32 | index;
      unsigned waiting = __ballot_sync(ALL_LANES, floor <= mine && mine < last);
      if (waiting == 0) continue;
      for (; waiting != 0; waiting &= waiting - 1) {
        const int lane = __ffs(waiting) - 1;
        const u64 key = (u64)__shfl_sync(ALL_LANES, bits, lane) << 32 | (start + lane);
        const u64 above = __shfl_up_sync(ALL_LANES, odd, 1);
        const u64 before = row.lane == 0 ? 0 : above;
        if (key < odd) odd = key < even ? even : key;
        if (key < even) even = key < before ? before : key;
      }
      last = __shfl_sync(ALL_LANES, wanted % 2 ? even : odd, (wanted - 1) / 2);
    }

    const int slot = 2 * row.lane;
    const bool has_even = slot < wanted && even < beyond, has_odd = slot + 1 < wanted && odd < beyond;
    if (has_even) row.write(hits + slot, (unsigned)even, __int_as_float((int)(even >> 32)));
    if (has_odd) row.write(hits + slot + 1, (unsigned)odd, __int_as_float((int)(odd >> 32)));
    if (hits == 0) first = (int)__shfl_sync(ALL_LANES, (unsigned)even, 0);
    hits += __popc(__ballot_sync(ALL_LANES, has_even)) + __popc(__ballot_sync(ALL_LANES, has_odd));
    if (last == beyond) break;
    floor = last + 1;
  }
  row.finish(hits, first);
}
