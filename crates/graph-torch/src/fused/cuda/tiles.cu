// Matrix products by a block of 256 threads, whose operands are computed as they are loaded.

typedef long long i64;
typedef unsigned long long u64;

#define INLINE __device__ __forceinline__
#define UNROLLED _Pragma("unroll")

constexpr int THREADS = 256;
// A product takes this much of its inner dimension at a time.
constexpr int DEPTH = 32;
// And hands over this many of its columns at a time.
constexpr int STRIP = 64;
constexpr int TILE_ROWS = 128;

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
#define TENSOR_CORES
#endif

// Four neighbouring channels, which move in one access.
struct alignas(16) Quad {
  float at[4];
};

INLINE Quad& quad_at(float* values, i64 place) { return *(Quad*)(values + place); }
INLINE Quad quad_at(const float* values, i64 place) { return *(const Quad*)(values + place); }

INLINE void add_atomically(float* sums, Quad quad) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 900
  asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(sums), "f"(quad.at[0]), "f"(quad.at[1]),
               "f"(quad.at[2]), "f"(quad.at[3]) : "memory");
#else
  UNROLLED for (int c = 0; c < 4; ++c) atomicAdd(sums + c, quad.at[c]);
#endif
}

// A thread's share of a `[HEIGHT, WIDTH]` window on a matrix: one quad in each of `COUNT` rows.
// Places beyond the matrix are moved into it, so that all loads can be issued before any is used.
template <int HEIGHT, int WIDTH>
struct Share {
  static constexpr int STEP = THREADS / (WIDTH / 4), COUNT = HEIGHT / STEP;
  int first, rows, channel;
  bool in_width;

  INLINE static int own_row(int n) { return threadIdx.x / (WIDTH / 4) + n * STEP; }
  INLINE static int own_column() { return threadIdx.x % (WIDTH / 4) * 4; }

  INLINE Share(int top, int left, int rows, int width)
      : first(top + own_row(0)), rows(rows), channel(min(left + own_column(), width - 4)),
        in_width(left + own_column() < width) {}

  INLINE int row(int n) const { return min(first + n * STEP, rows - 1); }
  INLINE bool is_real(int n) const { return in_width && first + n * STEP < rows; }
};

// One side of a product, in shared memory. Its padding keeps a warp's reads on different banks.
template <int HEIGHT, int WIDTH, bool TF32>
struct alignas(16) Operand {
  static constexpr bool DEPTH_LAST = WIDTH == DEPTH;
  float values[HEIGHT][WIDTH + (DEPTH_LAST ? 4 : 8)];

  INLINE float at(int outer, int depth) const { return DEPTH_LAST ? values[outer][depth] : values[depth][outer]; }

  // A source has `rows()`, `width()` and `load(share, quads)`.
  template <class Source>
  INLINE void fill(const Source& source, int top, int left) {
    using Own = Share<HEIGHT, WIDTH>;
    const Own share(top, left, source.rows(), source.width());
    Quad quads[Own::COUNT];
    source.load(share, quads);
    UNROLLED for (int n = 0; n < Own::COUNT; ++n) {
      UNROLLED for (int c = 0; c < 4; ++c) quads[n].at[c] = share.is_real(n) ? rounded(quads[n].at[c]) : 0.0f;
      quad_at(values[Own::own_row(n)], Own::own_column()) = quads[n];
    }
  }

  // Tensor cores would cut the low bits off, which biases a sum.
  INLINE static float rounded(float value) {
#ifdef TENSOR_CORES
    if (TF32) {
      int bits;
      asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
      return __int_as_float(bits);
    }
#endif
    return value;
  }
};

struct alignas(16) Strip {
  float values[TILE_ROWS][STRIP + 8];
};

// A block's operands are done with when its results are handed over.
template <class Left, class Right>
union Workspace {
  struct {
    Left left;
    Right right;
  } operands;
  Strip strip;
};

// A `[HEIGHT, WIDTH]` result in registers, as tensor cores lay it out: in pieces of 16 by 8, of
// which a thread has two neighbouring values in each of two rows. Warps stand four by two.
template <int HEIGHT, int WIDTH, bool TF32>
struct Product {
  static constexpr int DOWN = HEIGHT / 64, ACROSS = WIDTH / 16;
  float sums[DOWN][ACROSS][4] = {};

  INLINE static int row(int down) { return threadIdx.x / 64 * (HEIGHT / 4) + down * 16 + threadIdx.x % 32 / 4; }
  // Every warp has four pieces of each strip.
  INLINE static int left(int across) { return across / 4 * STRIP + threadIdx.x / 32 % 2 * 32 + across % 4 * 8; }

  template <class Operands>
  INLINE void add(const Operands& operands) {
    const auto &a = operands.left;
    const auto &b = operands.right;
    const int fourth = threadIdx.x % 4;
    __syncthreads();
#ifdef TENSOR_CORES
    if constexpr (TF32) {
      UNROLLED for (int depth = 0; depth < DEPTH; depth += 8) {
        int rows[DOWN][4];
        UNROLLED for (int down = 0; down < DOWN; ++down) {
          UNROLLED for (int n = 0; n < 4; ++n) {
            rows[down][n] = __float_as_int(a.at(row(down) + n % 2 * 8, depth + fourth + n / 2 * 4));
          }
        }
        UNROLLED for (int across = 0; across < ACROSS; ++across) {
          const int column = left(across) + threadIdx.x % 32 / 4;
          const int near = __float_as_int(b.at(column, depth + fourth));
          const int far = __float_as_int(b.at(column, depth + fourth + 4));
          UNROLLED for (int down = 0; down < DOWN; ++down) {
            float(&sum)[4] = sums[down][across];
            asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
                " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                : "r"(rows[down][0]), "r"(rows[down][1]), "r"(rows[down][2]), "r"(rows[down][3]), "r"(near), "r"(far));
          }
        }
      }
    } else
#endif
    {
      _Pragma("unroll 4") for (int depth = 0; depth < DEPTH; ++depth) {
        UNROLLED for (int down = 0; down < DOWN; ++down) {
          UNROLLED for (int across = 0; across < ACROSS; ++across) {
            UNROLLED for (int n = 0; n < 4; ++n) {
              const int column = left(across) + 2 * fourth + n % 2;
              sums[down][across][n] += a.at(row(down) + n / 2 * 8, depth) * b.at(column, depth);
            }
          }
        }
      }
    }
    __syncthreads();
  }

  // Calls `use(first column)` with each strip of the result in shared memory.
  template <class Use>
  INLINE void hand_over(Strip& strip, Use use) const {
    UNROLLED for (int number = 0; number < WIDTH / STRIP; ++number) {
      if (number > 0) __syncthreads();
      UNROLLED for (int down = 0; down < DOWN; ++down) {
        UNROLLED for (int piece = 0; piece < 4; ++piece) {
          UNROLLED for (int n = 0; n < 4; ++n) {
            const int column = left(piece) + 2 * (threadIdx.x % 4) + n % 2;
            strip.values[row(down) + n / 2 * 8][column] = sums[down][4 * number + piece][n];
          }
        }
      }
      __syncthreads();
      use(number * STRIP);
    }
  }
};

// A strip is worked on in bands of this many rows, which bounds a thread's registers.
constexpr int BAND_ROWS = 64;
using Band = Share<BAND_ROWS, STRIP>;

INLINE Quad own_quad(const Strip& strip, int band, int n) {
  return quad_at(strip.values[band + Band::own_row(n)], Band::own_column());
}

// Sums over all rows are spread over this many copies, so that blocks do not queue for one.
constexpr int COPIES = 16;

// Adds the block's sums of a strip to `totals`, which is `[COPIES, KINDS, width]`.
template <int KINDS>
INLINE void add_to_totals(const Quad (&own)[KINDS], double* totals, int left, int width) {
  __shared__ Quad parts[KINDS][THREADS];
  UNROLLED for (int kind = 0; kind < KINDS; ++kind) parts[kind][threadIdx.x] = own[kind];
  __syncthreads();
  const int kind = threadIdx.x / STRIP, column = threadIdx.x % STRIP;
  if (kind >= KINDS || left + column >= width) return;
  float sum = 0.0f;
  UNROLLED for (int part = 0; part < Band::STEP; ++part) sum += parts[kind][part * (STRIP / 4) + column / 4].at[column % 4];
  atomicAdd(totals + (blockIdx.x % COPIES * KINDS + kind) * width + left + column, (double)sum);
}

INLINE double total_of(const double* totals, int kind, int channel, int width) {
  double total = 0.0;
  UNROLLED for (int copy = 0; copy < COPIES; ++copy) total += totals[(copy * 2 + kind) * width + channel];
  return total;
}

// Blocks go along a row of tiles first, so that those which load the same rows run together.
struct Corner {
  int top, left;

  INLINE Corner(int width, int tile_width) {
    const int across = (width + tile_width - 1) / tile_width;
    top = blockIdx.x / across * TILE_ROWS;
    left = blockIdx.x % across * tile_width;
  }
};

