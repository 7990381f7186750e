#include "hog/root_kernels.hpp"

#include "hog/nodes.hpp"
#include "image/shear_kernels.hpp"
#include "platform/shorts.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;
using std::uint16_t;

// The parts of gradients along +x, +y, -x and -y, and what each shares with the next of those.
struct Components {
  Shorts axes[4];
  Shorts diagonals[4];

  SHAPEFIT_INLINE Components(const uint16_t* pixels, ptrdiff_t stride) {
    const Shorts by_x = load<Shorts>(pixels + 1) - load<Shorts>(pixels - 1);
    const Shorts by_y = load<Shorts>(pixels + stride) - load<Shorts>(pixels - stride);
    axes[0] = positive_shorts(by_x);
    axes[1] = positive_shorts(by_y);
    axes[2] = axes[0] - by_x;
    axes[3] = axes[1] - by_y;
    for (int axis = 0; axis < 4; ++axis) diagonals[axis] = least(axes[axis], axes[(axis + 1) % 4]);
  }
};

struct Alternate {
  static constexpr int source(int lane, int lanes) { return lane % 2 * lanes + lane; }
};

// A node reaches the cap where its gradients average half of the frame's contrast. A lower cap
// costs accuracy on silhouettes, and a higher one leaves fewer steps for faint edges.
struct VoteScale {
  Shorts cap;
  Shorts axis;  // the votes for a grey level, times 2^16
  Shorts diagonal;

  SHAPEFIT_INLINE explicit VoteScale(int most)
      : cap(Shorts{} + static_cast<uint16_t>(most)),
        axis(Shorts{} + static_cast<uint16_t>(32768.0 * most / kTopLevel)),
        diagonal(Shorts{} + static_cast<uint16_t>(1.41421356 * 32768 * most / kTopLevel)) {}
};

// For each axis, a word a node: its vote for that axis, and above it for the diagonal that follows.
// A gradient (x, y) with x >= y >= 0 is (x - y) (1, 0) + y (1, 1), which takes no arctangent.
SHAPEFIT_INLINE void vote(const Components& upper, const Components& lower, const VoteScale& scale,
                          Shorts (&votes)[4]) {
  const auto of_nodes = [](Shorts columns, Shorts weight) {
    return lanes_of<std::uint32_t>(multiply_pairs(columns, weight));
  };
  Shorts diagonals[4];
  for (int axis = 0; axis < 4; ++axis) {
    diagonals[axis] = upper.diagonals[axis] + lower.diagonals[axis];
  }
  for (int axis = 0; axis < 4; ++axis) {
    const Shorts shared = diagonals[axis] + diagonals[(axis + 3) % 4];
    const auto low = of_nodes(upper.axes[axis] + lower.axes[axis] - shared, scale.axis) >> 16U;
    const auto high = of_nodes(diagonals[axis], scale.diagonal);
    votes[axis] =
        least(shuffle<Alternate>(lanes_of<uint16_t>(low), lanes_of<uint16_t>(high)), scale.cap);
  }
}

// Adds one node after another to the row of running sums below `above`.
struct RowWriter {
  const uint16_t* above;
  uint16_t* row;
  Group running;

  SHAPEFIT_INLINE void add(ptrdiff_t x, Group votes) {
    running += votes;
    store(row + (x + 1) * kRootBins, load<Group>(above + (x + 1) * kRootBins) + running);
  }
};

// Calls write_row(y, writer) for each row of nodes, and repeats the edges.
template <class WriteRow>
SHAPEFIT_INLINE void fill(const RootHistogram& histogram, const WriteRow& write_row) {
  auto [row, last_x, last_y, stride] = histogram;
  __builtin_memset(row - stride - kRootBins, 0, 2 * stride * sizeof *row);
  for (ptrdiff_t y = 0; y < last_y; ++y) {
    row += stride;
    store(row - kRootBins, Group{});
    store(row, Group{});
    write_row(y, RowWriter{row - stride, row, {}});
    uint16_t* last = row + ptrdiff_t{last_x} * kRootBins;
    store(last + kRootBins, load<Group>(last));
  }
  __builtin_memcpy(row + stride - kRootBins, row - kRootBins, stride * sizeof *row);
}

std::int64_t integrate(const Levels& plane, int largest_cell, const RootHistogram& histogram) {
  const VoteScale scale(INT16_MAX / (largest_cell * largest_cell));
  const ptrdiff_t stride = plane.stride;
  const uint16_t* inside = plane.data + stride + 1;
  const int nodes = histogram.last_x;
  std::int64_t total = 0;
  fill(histogram, [&](ptrdiff_t y, RowWriter writer) __attribute__((always_inline)) {
    const uint16_t* pixels = inside + kRootPitch * y * stride;
    Ints sums{};
    Ints left = nodes - truncate(lane_numbers<Floats>());
    for (ptrdiff_t x = 0; x < nodes; x += kLanes, pixels += kShortLanes, left -= kLanes) {
      Shorts votes[4];
      vote({pixels, stride}, {pixels + stride, stride}, scale, votes);
      const Shorts minus_ones = lanes_of<uint16_t>(left > 0);
      sums -= multiply_pairs(votes[0] + votes[1] + votes[2] + votes[3], minus_ones);
      transpose_groups<std::uint32_t>(votes);
#pragma GCC unroll 16
      for (int node = 0; node < kLanes; ++node) {
        writer.add(x + node, group_of(votes[node % 4], node / 4));
      }
    }
    int sum = 0;
    for (int lane = 0; lane < kLanes; ++lane) sum += sums[lane];
    total += sum;
  });
  return total;
}

void halve(const RootHistogram& source, const RootHistogram& target) {
  const uint16_t* sums = source.sums;
  const ptrdiff_t stride = source.stride;
  const int nodes = target.last_x;
  fill(target, [&](ptrdiff_t y, RowWriter writer) __attribute__((always_inline)) {
    const uint16_t* upper = sums + 2 * y * stride;
    Group left{};
    for (ptrdiff_t x = 0; x < nodes; ++x) {
      upper += 2 * ptrdiff_t{kRootBins};
      const Group right = load<Group>(upper + 2 * stride) - load<Group>(upper);
      writer.add(x, (right - left + 4) >> 3U);
      left = right;
    }
  });
}

constexpr int kParts = kRootBins / kBinLanes;  // vectors for a cell, or for two nodes
constexpr int kVectors = kRootBlockLength / kBinLanes;
constexpr float kWhole = 4096;  // the sum of four bilinear weights

template <int Start>
struct Crossed {
  static constexpr int source(int lane, int) { return Start + lane + lane / 4 * 8 * (Start == 0); }
};

// Adds the blend of an upper and a lower cell. With two groups, they hold the left and the right.
SHAPEFIT_INLINE void add_blend(const BinShorts (&cells)[2], BinShorts weights, BinInts* bins) {
  const BinInts low = multiply_pairs(interleave<0, uint16_t>(cells[0], cells[1]), weights);
  const BinInts high = multiply_pairs(interleave<1, uint16_t>(cells[0], cells[1]), weights);
  if constexpr (kParts == 1) {
    bins[0] += shuffle<Crossed<0>>(low, high) + shuffle<Crossed<4>>(low, high);
  } else {
    bins[0] += low;
    bins[1] += high;
  }
}

// Where kLanes blocks lie. Each is a blend of the four blocks that begin at the nodes round it.
class Surroundings {
 public:
  SHAPEFIT_INLINE Surroundings(const RootHistogram& histogram, int cell, Floats x, Floats y)
      : stride_(histogram.stride) {
    const Ints left = nodes_below(x);
    const Ints top = nodes_below(y);
    // A border beyond the histogram moves onto its edge: what lies outside has no votes.
    for (int line = 0; line <= kRootCells; ++line) {
      store(columns_[line],
            clamp(left + line * cell, Ints{} - 1, Ints{} + histogram.last_x) * kRootBins);
      store(rows_[line], clamp(top + line * cell, Ints{} - 1, Ints{} + histogram.last_y) *
                             static_cast<int>(stride_));
    }
    const Floats across = clamp(x - to_floats(left), Floats{}, splat(1));
    const Floats down = clamp(y - to_floats(top), Floats{}, splat(1));
    for (int side = 0; side < 2; ++side) {
      const Floats share = kWhole * (side == 0 ? 1 - across : across);
      store(weights_[side], truncate(share * (1 - down) + 0.5F) | truncate(share * down + 0.5F)
                                                                      << 16);
    }
  }

  // Equation 11 of the BDM paper. Neighbouring nodes are adjacent, so one load may take both.
  SHAPEFIT_INLINE void add(const uint16_t* sums, int lane, BinInts (&block)[kVectors]) const {
#pragma GCC unroll 2
    for (ptrdiff_t part = 0; part < kParts; ++part) {
      const BinShorts weights =
          lanes_of<uint16_t>(lane_numbers<BinFloats>() < 4 ? BinInts{} + weights_[part][lane]
                                                           : BinInts{} + weights_[1][lane]);
      BinShorts above[kRootCells][2] = {};
#pragma GCC unroll 4
      for (ptrdiff_t y = 0; y <= kRootCells; ++y) {
#pragma GCC unroll 3
        for (ptrdiff_t x = 0; x < kRootCells; ++x) {
          BinShorts cells[2];
#pragma GCC unroll 2
          for (int line = 0; line < 2; ++line) {
            const uint16_t* row = sums + rows_[y][lane] + line * stride_ + part * kRootBins;
            const BinShorts strip = load<BinShorts>(row + columns_[x + 1][lane]) -
                                    load<BinShorts>(row + columns_[x][lane]);
            cells[line] = strip - above[x][line];
            above[x][line] = strip;
          }
          if (y > 0) add_blend(cells, weights, block + ((y - 1) * kRootCells + x) * kParts);
        }
      }
    }
  }

 private:
  ptrdiff_t stride_;
  alignas(Ints) std::int32_t columns_[kRootCells + 1][kLanes];
  alignas(Ints) std::int32_t rows_[kRootCells + 1][kLanes];
  alignas(Ints) std::int32_t weights_[2][kLanes];  // for the left and the right: upper, then lower
};

// kRootUnit times a square root that is exact at powers of 4, and straight between powers of 2.
// It is up to 6% too large. The steps learn from it as well as from the true root.
SHAPEFIT_INLINE BinInts root(BinFloats values) {
  constexpr int kBias = (127U + 2 * kRootBits) << 22U;
  return __builtin_convertvector(lanes_of<float>((lanes_of<int>(values) >> 1) + kBias), BinInts);
}

// The sums of kLanes blocks are read first, and their roots taken later, so that no loop waits
// long.
void blocks(const RootHistogram& histogram, const RootCorners& corners, const RootOptions& options,
            std::int16_t* roots) {
  const auto [x, y, count, histogram_step] = corners;
  const float offset = kWhole * options.offset;
  const uint16_t* sums = histogram.sums;
  for (int first = 0; first < count; first += kLanes) {
    const Surroundings around(histogram, options.cell_nodes, load<Floats>(x + first),
                              load<Floats>(y + first));
    const int lanes = min(kLanes, count - first);
    BinFloats values[kLanes][kVectors];
    float totals[kLanes] = {};
    for (int lane = 0; lane < lanes; ++lane, sums += histogram_step) {
      BinInts block[kVectors] = {};
      around.add(sums, lane, block);
      BinInts bins[kParts] = {};
#pragma GCC unroll 18
      for (int part = 0; part < kVectors; ++part) {
        bins[part % kParts] += block[part];
        values[lane][part] = __builtin_convertvector(block[part], BinFloats);
      }
      BinFloats total = __builtin_convertvector(bins[0], BinFloats);
      if constexpr (kParts == 2) total += __builtin_convertvector(bins[1], BinFloats);
      totals[lane] = sum(total);
    }
    const Floats factors = 1 / (load<Floats>(totals) + kWhole * options.floor);
    for (int lane = 0; lane < lanes; ++lane, roots += kRootBlockLength) {
      const auto root_of = [&](int part) __attribute__((always_inline)) {
        return root(factors[lane] * (values[lane][min(part, kVectors - 1)] + offset));
      };
#pragma GCC unroll 9
      for (int part = 0; part < kVectors; part += 2) {
        store(roots + ptrdiff_t{part} * kBinLanes, narrow(root_of(part), root_of(part + 1)));
      }
    }
  }
}

}  // namespace

template <>
const RootKernels& kernel_table<RootKernels, kUnitSet>() {
  static constexpr RootKernels kTable{integrate, halve, blocks};
  return kTable;
}

}  // namespace shapefit
