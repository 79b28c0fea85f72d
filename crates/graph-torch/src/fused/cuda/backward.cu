// The backward pass, from the last layer to the first.

// Takes the gradient of a layer's activations to `g`, stores that, and adds to the sums of `g` and
// of `g * (y - mean)`.
INLINE void back_through_relu(const Layer& layer, const Band& share, const Quad (&linear)[Band::COUNT],
                              Quad (&quads)[Band::COUNT], Quad (&sums)[2]) {
  const Quad scale = norm_quad(layer, SCALE, share.channel), shift = norm_quad(layer, SHIFT, share.channel);
  const Quad mean = norm_quad(layer, MEAN, share.channel);
  UNROLLED for (int n = 0; n < Band::COUNT; ++n) {
    if (!share.is_real(n)) continue;
    UNROLLED for (int c = 0; c < 4; ++c) {
      if (fmaf(scale.at[c], linear[n].at[c], shift.at[c]) <= 0.0f) quads[n].at[c] = 0.0f;
      sums[0].at[c] += quads[n].at[c];
      sums[1].at[c] += quads[n].at[c] * (linear[n].at[c] - mean.at[c]);
    }
    quad_at(layer.gradient, (i64)share.row(n) * layer.width + share.channel) = quads[n];
  }
}

// A tile's rows are groups here.
KERNEL(back_to_winners, Job, THREADS) {
  const Layer& layer = job.layer;
  const Corner corner(layer.width, STRIP);
  Quad sums[2] = {};
  UNROLLED for (int band = 0; band < TILE_ROWS; band += BAND_ROWS) {
    const Band share(corner.top + band, corner.left, job.members.rows / job.members.neighbours, layer.width);
    Quad linear[Band::COUNT], places[Band::COUNT], quads[Band::COUNT];
    load_rows(job.output, layer.width, share, quads);
    UNROLLED for (int n = 0; n < Band::COUNT; ++n) {
      UNROLLED for (int c = 0; c < 4; ++c) {
        const u64 winner = layer.winners[(i64)share.row(n) * layer.width + share.channel + c];
        linear[n].at[c] = value_of(winner, layer, share.channel + c);
        places[n].at[c] = __int_as_float(~(int)winner);
      }
    }
    UNROLLED for (int n = 0; n < Band::COUNT; ++n) {
      if (share.is_real(n)) quad_at((float*)layer.places, (i64)share.row(n) * layer.width + share.channel) = places[n];
    }
    back_through_relu(layer, share, linear, quads, sums);
  }
  add_to_totals(sums, layer.totals, corner.left, layer.width);
}

KERNEL(settle_norm_gradient, Job, THREADS) {
  const Layer& layer = job.layer;
  const int channel = blockIdx.x * THREADS + threadIdx.x, width = layer.width;
  if (channel >= width) return;
  const double deviation = layer.norm[DEVIATION * width + channel];
  const double of_beta = total_of(layer.totals, 0, channel, width);
  const double of_gamma = total_of(layer.totals, 1, channel, width) / deviation;
  const double pull = job.batch_rows ? -(double)layer.norm[SCALE * width + channel] / job.batch_rows : 0.0;
  const double slope = pull * of_gamma / deviation;
  layer.norm[CONSTANT * width + channel] = pull * of_beta - slope * layer.norm[MEAN * width + channel];
  layer.norm[SLOPE * width + channel] = slope;
  layer.of_gamma[channel] = of_gamma;
  layer.of_beta[channel] = of_beta;
}

template <int WIDTH>
INLINE void back_to_input(const Job& job) {
  __shared__ Workspace<Operand<TILE_ROWS, DEPTH, true>, Operand<WIDTH, DEPTH, true>> shared;
  const Layer& below = job.below;
  const Corner corner(below.width, WIDTH);
  Product<TILE_ROWS, WIDTH, true> product;
  for (int depth = 0; depth < job.layer.width; depth += DEPTH) {
    shared.operands.left.fill(LinearGradient{job}, corner.top, depth);
    shared.operands.right.fill(Weight{job}, corner.left, depth);
    product.add(shared.operands);
  }
  product.hand_over(shared.strip, [&](int column) {
    Quad sums[2] = {};
    _Pragma("unroll 1") for (int band = 0; band < TILE_ROWS; band += BAND_ROWS) {
      const Band share(corner.top + band, corner.left + column, job.members.rows, below.width);
      Quad linear[Band::COUNT], quads[Band::COUNT];
      load_linear(job.members, below, share, linear);
      UNROLLED for (int n = 0; n < Band::COUNT; ++n) quads[n] = own_quad(shared.strip, band, n);
      back_through_relu(below, share, linear, quads, sums);
    }
    add_to_totals(sums, below.totals, corner.left + column, below.width);
  });
}

KERNEL(back_to_narrow_input, Job, THREADS, 3) { back_to_input<STRIP>(job); }
KERNEL(back_to_wide_input, Job, THREADS, 2) { back_to_input<2 * STRIP>(job); }

// A block sums one square of the weight's gradient over its own stretch of rows.
template <int SIDE>
INLINE void back_to_weight(const Job& job) {
  __shared__ Workspace<Operand<DEPTH, SIDE, true>, Operand<DEPTH, SIDE, true>> shared;
  const int inputs = job.below.width, outputs = job.layer.width;
  const int down = (inputs + SIDE - 1) / SIDE, across = (outputs + SIDE - 1) / SIDE;
  const int top = blockIdx.x / across % down * SIDE, left = blockIdx.x % across * SIDE;
  const int start = blockIdx.x / (across * down) * job.rows_a_block;
  Product<SIDE, SIDE, true> product;
  for (int row = start; row < min(start + job.rows_a_block, job.members.rows); row += DEPTH) {
    shared.operands.left.fill(Input{job}, row, top);
    shared.operands.right.fill(LinearGradient{job}, row, left);
    product.add(shared.operands);
  }
  product.hand_over(shared.strip, [&](int column) {
    const Share<SIDE, STRIP> share(top, left + column, inputs, outputs);
    UNROLLED for (int n = 0; n < share.COUNT; ++n) {
      if (!share.is_real(n)) continue;
      add_atomically(job.layer.of_weight + share.row(n) * outputs + share.channel, own_quad(shared.strip, 0, n));
    }
  });
}

KERNEL(back_to_narrow_weight, Job, THREADS, 4) { back_to_weight<STRIP>(job); }
KERNEL(back_to_wide_weight, Job, THREADS, 2) { back_to_weight<2 * STRIP>(job); }

// Its `totals` are the gradient of the three rows of its weight.
KERNEL(back_through_first_layer, Job, THREADS) {
  const Members& members = job.members;
  const Layer& layer = job.layer;
  const Corner corner(layer.width, STRIP);
  Quad sums[3] = {};
  _Pragma("unroll 1") for (int band = 0; band < TILE_ROWS; band += BAND_ROWS) {
    const Band share(corner.top + band, corner.left, members.rows, layer.width);
    Quad offsets[Band::COUNT], linear[Band::COUNT], quads[Band::COUNT];
    load_offsets(members, share, offsets);
    load_rows(layer.gradient, layer.width, share, quads);
    first_layer(members, layer, share.channel, offsets, linear);
    back_through_norm(layer, share.channel, linear, quads);
    UNROLLED for (int n = 0; n < Band::COUNT; ++n) {
      if (!share.is_real(n)) continue;
      UNROLLED for (int axis = 0; axis < 3; ++axis) {
        UNROLLED for (int c = 0; c < 4; ++c) sums[axis].at[c] += offsets[n].at[axis] * quads[n].at[c];
      }
      if (!members.of_projected) continue;
      add_atomically(members.of_projected + point_of(offsets[n]) * layer.width + share.channel, quads[n]);
    }
  }
  add_to_totals(sums, layer.totals, corner.left, layer.width);
}
