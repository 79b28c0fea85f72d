// The structs that `job.rs` mirrors, and the matrices that are computed from them on loading.

// One row for each member of each group.
struct Members {
  const float *points, *centres;
  const i64* indices;
  // Each row's offset from its centre, then the bits of its point's place among all clouds'.
  float* offsets;
  // The features through the first layer, and their gradient. Both are null if there are none.
  const float* projected;
  float* of_projected;
  int rows, neighbours, groups_a_cloud, points_a_cloud;
};

// The rows of a layer's `norm`. Its output is `scale * y + shift`. With `g` the gradient of that,
// the gradient of `y` is `scale * g + constant + slope * y`.
enum { SCALE, SHIFT, MEAN, DEVIATION, CONSTANT, SLOPE };

struct Layer {
  const float *weight, *gamma, *beta;
  float *running_mean, *running_variance;
  float* norm;
  // Its output `y`, before the norm. Null for the first layer, which is cheaper to compute again.
  float* linear;
  // The gradient `g`. For the last layer it has a row a group, as only the winners have one.
  float* gradient;
  // For the last layer: each group's winning value and its place, as one number that orders them.
  u64* winners;
  int* places;
  double* totals;
  float *of_weight, *of_gamma, *of_beta;
  // Of the width, only `channels` are not padding.
  int width, channels;
};

struct Job {
  Members members;
  Layer below, layer;
  // The pooled output, or its gradient.
  float* output;
  // How many rows the statistics come from, or 0 if they are the running ones.
  int batch_rows;
  // Only for the weight's gradient.
  int rows_a_block;
  float momentum, epsilon;
};

INLINE Quad norm_quad(const Layer& layer, int row, int channel) {
  return quad_at(layer.norm, row * layer.width + channel);
}

// Not `fmaxf`, which would hide a NaN.
INLINE float relu(float value) { return value < 0.0f ? 0.0f : value; }

template <class Own>
INLINE void load_rows(const float* values, int width, const Own& share, Quad (&quads)[Own::COUNT]) {
  UNROLLED for (int n = 0; n < Own::COUNT; ++n) quads[n] = quad_at(values, (i64)share.row(n) * width + share.channel);
}

template <class Own>
INLINE void load_offsets(const Members& members, const Own& share, Quad (&offsets)[Own::COUNT]) {
  UNROLLED for (int n = 0; n < Own::COUNT; ++n) offsets[n] = quad_at(members.offsets, 4ll * share.row(n));
}

INLINE i64 point_of(const Quad& offset) { return __float_as_int(offset.at[3]); }

template <int COUNT>
INLINE void first_layer(const Members& members, const Layer& layer, int channel, const Quad (&offsets)[COUNT],
                        Quad (&quads)[COUNT]) {
  UNROLLED for (int n = 0; n < COUNT; ++n) {
    quads[n] = members.projected ? quad_at(members.projected, point_of(offsets[n]) * layer.width + channel) : Quad{};
  }
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const Quad weight = quad_at(layer.weight, axis * layer.width + channel);
    UNROLLED for (int n = 0; n < COUNT; ++n) {
      UNROLLED for (int c = 0; c < 4; ++c) quads[n].at[c] = fmaf(weight.at[c], offsets[n].at[axis], quads[n].at[c]);
    }
  }
}

template <class Own>
INLINE void load_linear(const Members& members, const Layer& layer, const Own& share, Quad (&quads)[Own::COUNT]) {
  if (layer.linear) return load_rows(layer.linear, layer.width, share, quads);
  Quad offsets[Own::COUNT];
  load_offsets(members, share, offsets);
  first_layer(members, layer, share.channel, offsets, quads);
}

// The job's weight, as `[inputs, outputs]`.
struct Weight {
  const Job& job;

  INLINE int rows() const { return job.below.width; }
  INLINE int width() const { return job.layer.width; }

  template <class Own>
  INLINE void load(const Own& share, Quad (&quads)[Own::COUNT]) const {
    load_rows(job.layer.weight, width(), share, quads);
  }
};

// The layer's input: the one below, after its norm and ReLU.
struct Input {
  const Job& job;

  INLINE int rows() const { return job.members.rows; }
  INLINE int width() const { return job.below.width; }

  template <class Own>
  INLINE void load(const Own& share, Quad (&quads)[Own::COUNT]) const {
    const Quad scale = norm_quad(job.below, SCALE, share.channel), shift = norm_quad(job.below, SHIFT, share.channel);
    load_linear(job.members, job.below, share, quads);
    UNROLLED for (int n = 0; n < Own::COUNT; ++n) {
      UNROLLED for (int c = 0; c < 4; ++c) quads[n].at[c] = relu(fmaf(scale.at[c], quads[n].at[c], shift.at[c]));
    }
  }
};

// Turns `g` into the gradient of `y`.
template <int COUNT>
INLINE void back_through_norm(const Layer& layer, int channel, const Quad (&linear)[COUNT], Quad (&quads)[COUNT]) {
  const Quad scale = norm_quad(layer, SCALE, channel), constant = norm_quad(layer, CONSTANT, channel);
  const Quad slope = norm_quad(layer, SLOPE, channel);
  UNROLLED for (int n = 0; n < COUNT; ++n) {
    UNROLLED for (int c = 0; c < 4; ++c) {
      quads[n].at[c] = scale.at[c] * quads[n].at[c] + (constant.at[c] + slope.at[c] * linear[n].at[c]);
    }
  }
}

// The gradient of `y`, for a layer after the first.
struct LinearGradient {
  const Job& job;

  INLINE int rows() const { return job.members.rows; }
  INLINE int width() const { return job.layer.width; }

  template <class Own>
  INLINE void load(const Own& share, Quad (&quads)[Own::COUNT]) const {
    // With running statistics the slope is zero, and the last layer's output has not been kept.
    Quad linear[Own::COUNT] = {};
    if (job.batch_rows) load_rows(job.layer.linear, width(), share, linear);
    if (job.layer.places) {
      UNROLLED for (int n = 0; n < Own::COUNT; ++n) {
        const unsigned group = (unsigned)share.row(n) / (unsigned)job.members.neighbours;
        const int place = share.row(n) - group * job.members.neighbours;
        const i64 at = (i64)group * width() + share.channel;
        const Quad pooled = quad_at(job.layer.gradient, at), places = quad_at((const float*)job.layer.places, at);
        UNROLLED for (int c = 0; c < 4; ++c) quads[n].at[c] = __float_as_int(places.at[c]) == place ? pooled.at[c] : 0.0f;
      }
    } else {
      load_rows(job.layer.gradient, width(), share, quads);
    }
    back_through_norm(job.layer, share.channel, linear, quads);
  }
};

