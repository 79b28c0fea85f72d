// The forward pass. Each layer is one kernel, and then a small one that settles its norm.

INLINE void add_moments(const Quad& quad, Quad (&moments)[2]) {
  UNROLLED for (int c = 0; c < 4; ++c) {
    moments[0].at[c] += quad.at[c];
    moments[1].at[c] += quad.at[c] * quad.at[c];
  }
}

KERNEL(find_offsets, Job, THREADS) {
  const Members& members = job.members;
  const int row = blockIdx.x * THREADS + threadIdx.x;
  if (row >= members.rows) return;
  const int group = row / members.neighbours;
  const int point = group / members.groups_a_cloud * members.points_a_cloud + (int)members.indices[row];
  Quad offset;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    offset.at[axis] = members.points[3ll * point + axis] - members.centres[3ll * group + axis];
  }
  offset.at[3] = __int_as_float(point);
  quad_at(members.offsets, 4ll * row) = offset;
}

KERNEL(measure_first_layer, Job, THREADS) {
  const Corner corner(job.layer.width, STRIP);
  const Share<TILE_ROWS, STRIP> share(corner.top, corner.left, job.members.rows, job.layer.width);
  Quad quads[share.COUNT], moments[2] = {};
  load_linear(job.members, job.layer, share, quads);
  UNROLLED for (int n = 0; n < share.COUNT; ++n) {
    if (share.is_real(n)) add_moments(quads[n], moments);
  }
  add_to_totals(moments, job.layer.totals, corner.left, job.layer.width);
}

KERNEL(settle_norm, Job, THREADS) {
  const Layer& layer = job.layer;
  const int channel = blockIdx.x * THREADS + threadIdx.x, width = layer.width;
  if (channel >= width) return;
  const bool is_real = channel < layer.channels;
  float mean = is_real ? layer.running_mean[channel] : 0.0f, variance = is_real ? layer.running_variance[channel] : 0.0f;
  if (job.batch_rows && is_real) {
    const double rows = job.batch_rows, own_mean = total_of(layer.totals, 0, channel, width) / rows;
    const float own_variance = relu(total_of(layer.totals, 1, channel, width) / rows - own_mean * own_mean);
    layer.running_mean[channel] = mean + job.momentum * (own_mean - mean);
    layer.running_variance[channel] = variance + job.momentum * (own_variance * rows / (rows - 1) - variance);
    mean = own_mean, variance = own_variance;
  }
  const float deviation = sqrtf(variance + job.epsilon), scale = layer.gamma[channel] / deviation;
  layer.norm[SCALE * width + channel] = scale;
  layer.norm[SHIFT * width + channel] = layer.beta[channel] - scale * mean;
  layer.norm[MEAN * width + channel] = mean;
  layer.norm[DEVIATION * width + channel] = deviation;
}

// The norm and the ReLU are monotonic, so a group's winner is known before them: its highest
// value, or where gamma is negative its lowest. Ties go to the first.
INLINE float sign_of(const Layer& layer, int channel) { return layer.gamma[channel] < 0.0f ? -1.0f : 1.0f; }

INLINE u64 winner_of(float signed_value, int place) {
  const int bits = __float_as_int(signed_value);
  return (u64)(unsigned)(bits < 0 ? ~bits : bits | 0x80000000) << 32 | (unsigned)~place;
}

INLINE float value_of(u64 winner, const Layer& layer, int channel) {
  const int bits = winner >> 32;
  return sign_of(layer, channel) * __int_as_float(bits < 0 ? bits & 0x7fffffff : ~bits);
}

// A thread goes down a quarter of one column. Groups may straddle quarters and tiles.
INLINE void pool(const Job& job, const Strip& strip, int top, int left) {
  constexpr int RUN = TILE_ROWS * STRIP / THREADS;
  const int column = threadIdx.x % STRIP, channel = left + column, neighbours = job.members.neighbours;
  if (channel >= job.layer.width) return;
  const float sign = sign_of(job.layer, channel);
  int row = top + threadIdx.x / STRIP * RUN;
  const int end = min(row + RUN, job.members.rows);
  for (int group = row / neighbours; row < end; ++group) {
    const int group_end = min((group + 1) * neighbours, end);
    float best = sign * strip.values[row - top][column];
    int best_row = row;
    _Pragma("unroll 8") for (; row < group_end; ++row) {
      const float value = sign * strip.values[row - top][column];
      if (value > best) best = value, best_row = row;
    }
    atomicMax(job.layer.winners + (i64)group * job.layer.width + channel, winner_of(best, best_row - group * neighbours));
  }
}

template <int WIDTH, bool TF32>
INLINE void apply_layer(const Job& job) {
  __shared__ Workspace<Operand<TILE_ROWS, DEPTH, TF32>, Operand<DEPTH, WIDTH, TF32>> shared;
  const Layer& layer = job.layer;
  const Corner corner(layer.width, WIDTH);
  Product<TILE_ROWS, WIDTH, TF32> product;
  for (int depth = 0; depth < job.below.width; depth += DEPTH) {
    shared.operands.left.fill(Input{job}, corner.top, depth);
    shared.operands.right.fill(Weight{job}, depth, corner.left);
    product.add(shared.operands);
  }
  product.hand_over(shared.strip, [&](int column) {
    const int left = corner.left + column;
    const Share<TILE_ROWS, STRIP> share(corner.top, left, job.members.rows, layer.width);
    Quad moments[2] = {};
    UNROLLED for (int n = 0; n < share.COUNT; ++n) {
      const Quad quad = own_quad(shared.strip, 0, n);
      if (layer.linear && share.is_real(n)) quad_at(layer.linear, (i64)share.row(n) * layer.width + share.channel) = quad;
      // Rows beyond the last are zero.
      add_moments(quad, moments);
    }
    if (layer.winners) pool(job, shared.strip, corner.top, left);
    if (job.batch_rows) add_to_totals(moments, layer.totals, left, layer.width);
  });
}

KERNEL(train_narrow_layer, Job, THREADS, 3) { apply_layer<STRIP, true>(job); }
KERNEL(train_wide_layer, Job, THREADS, 2) { apply_layer<2 * STRIP, true>(job); }
KERNEL(apply_narrow_layer, Job, THREADS, 3) { apply_layer<STRIP, false>(job); }
KERNEL(apply_wide_layer, Job, THREADS, 2) { apply_layer<2 * STRIP, false>(job); }

KERNEL(activate_winners, Job, THREADS) {
  const Layer& layer = job.layer;
  const i64 at = (i64)blockIdx.x * THREADS + threadIdx.x;
  if (at >= (i64)(job.members.rows / job.members.neighbours) * layer.width) return;
  const int channel = at % layer.width;
  const float scale = layer.norm[SCALE * layer.width + channel], shift = layer.norm[SHIFT * layer.width + channel];
  job.output[at] = relu(fmaf(scale, value_of(layer.winners[at], layer, channel), shift));
}

