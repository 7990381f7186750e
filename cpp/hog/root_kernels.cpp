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

// Moves each group on by `Count` places, and zeros into the first ones.
template <int Count>
struct Later {
  static constexpr int source(int lane, int lanes) {
    return lane < 4 * Count ? lanes : lane - 4 * Count;
  }
};

struct LastGroup {
  static constexpr int source(int lane, int lanes) { return lanes - 4 + lane % 4; }
};

template <int First>
struct EveryOtherGroup {
  static constexpr int source(int lane, int) { return lane / 4 * 8 + 4 * First + lane % 4; }
};

template <class Pattern>
SHAPEFIT_INLINE Shorts move_groups(Shorts first, Shorts second = Shorts{}) {
  return lanes_of<uint16_t>(shuffle<Pattern>(lanes_of<int>(first), lanes_of<int>(second)));
}

// Writes the row of running sums below `above`, kLanes nodes at a time.
struct RowWriter {
  const uint16_t* above;
  uint16_t* row;
  Shorts running;  // in every group

  // Group g of votes[k] is node 4 g + k.
  SHAPEFIT_INLINE void add(Shorts (&votes)[4]) {
    for (int node = 1; node < 4; ++node) votes[node] += votes[node - 1];
    Shorts totals = votes[3];
    if constexpr (kGroups > 1) totals += move_groups<Later<1>>(totals);
    if constexpr (kGroups > 2) totals += move_groups<Later<2>>(totals);
    const Shorts before = running + totals - votes[3];
    running += move_groups<LastGroup>(totals);
    for (Shorts& some : votes) some += before;
#pragma GCC unroll 2
    for (int done = 1; done < kGroups; done *= 2) {
      const Shorts mixed[] = {move_groups<EveryOtherGroup<0>>(votes[0], votes[1]),
                              move_groups<EveryOtherGroup<0>>(votes[2], votes[3]),
                              move_groups<EveryOtherGroup<1>>(votes[0], votes[1]),
                              move_groups<EveryOtherGroup<1>>(votes[2], votes[3])};
      for (int part = 0; part < 4; ++part) votes[part] = mixed[part];
    }
    for (const Shorts some : votes) {
      store(row, load<Shorts>(above) + some);
      row += kShortLanes;
      above += kShortLanes;
    }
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
    write_row(y, RowWriter{row - stride + kRootBins, row + kRootBins, {}});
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
      writer.add(votes);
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
    Group running{};
    for (ptrdiff_t x = 0; x < nodes; ++x) {
      upper += 2 * ptrdiff_t{kRootBins};
      const Group right = load<Group>(upper + 2 * stride) - load<Group>(upper);
      running += (right - left + 4) >> 3U;
      store(writer.row + x * kRootBins, load<Group>(writer.above + x * kRootBins) + running);
      left = right;
    }
  });
}

constexpr int kVectors = round_up(kRootBlockLength, kLanes) / kLanes;
constexpr float kWhole = 4096;  // the sum of four bilinear weights

// A square of four nodes is read as a group for each: upper left and right, then lower left and
// right. With one group to a vector, its left and its right side are read apart.
constexpr int kSides = kGroups == 1 ? 2 : 1;
constexpr int kLines = kGroups == 4 ? 1 : 2;
using Square = Shorts[kLines];

template <int Start>
struct Crossed {
  static constexpr int source(int lane, int) { return Start + lane + lane / 4 * 8 * (Start == 0); }
};

// One side of two squares, with each upper bin next to the lower.
template <int Side>
struct SideOfSquares {
  static constexpr int source(int lane, int lanes) {
    const int bin = lane / 2;
    return bin / kRootBins * lanes + (lane % 2 * 2 + Side) * kRootBins + bin % kRootBins;
  }
};

// Adds the blend of a cell's square to its block. With four groups, two cells share a vector, and
// the first of them waits in `held`.
SHAPEFIT_INLINE void add_blend(int cell, const Square& square, Shorts& held,
                               const Shorts (&weights)[2], Ints* block) {
  if constexpr (kGroups == 4) {
    const Shorts second = cell % 2 == 0 ? Shorts{} : square[0];
    if (cell % 2 == 0) held = square[0];
    block[cell / 2] = multiply_pairs(shuffle<SideOfSquares<0>>(held, second), weights[0]) +
                      multiply_pairs(shuffle<SideOfSquares<1>>(held, second), weights[1]);
  } else {
    const Shorts upper = square[0];
    const Shorts lower = square[kLines - 1];
    const Ints low = multiply_pairs(interleave<0, uint16_t>(upper, lower), weights[0]);
    const Ints high = multiply_pairs(interleave<1, uint16_t>(upper, lower), weights[0]);
    if constexpr (kGroups == 2) {
      block[cell] = shuffle<Crossed<0>>(low, high) + shuffle<Crossed<4>>(low, high);
    } else {
      block[2 * ptrdiff_t{cell}] += low;
      block[2 * cell + 1] += high;
    }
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

  // Equation 11 of the BDM paper.
  SHAPEFIT_INLINE void add(const uint16_t* sums, int lane, Ints (&block)[kVectors]) const {
#pragma GCC unroll 2
    for (ptrdiff_t side = 0; side < kSides; ++side) {
      const Ints own = Ints{} + weights_[side][lane];
      const Ints right = Ints{} + weights_[1][lane];
      const Shorts weights[] = {
          lanes_of<uint16_t>(kGroups == 2 ? (lane_numbers<Floats>() < 4 ? own : right) : own),
          lanes_of<uint16_t>(right)};
      Square above[kRootCells] = {};
      Shorts held{};
#pragma GCC unroll 4
      for (int y = 0; y <= kRootCells; ++y) {
#pragma GCC unroll 3
        for (int x = 0; x < kRootCells; ++x) {
          Square square;
#pragma GCC unroll 2
          for (int line = 0; line < kLines; ++line) {
            const uint16_t* row = sums + rows_[y][lane] + line * stride_ + side * kRootBins;
            const Shorts strip = load_lines(row + columns_[x + 1][lane], stride_) -
                                 load_lines(row + columns_[x][lane], stride_);
            square[line] = strip - above[x][line];
            above[x][line] = strip;
          }
          if (y > 0) add_blend((y - 1) * kRootCells + x, square, held, weights, block);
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
SHAPEFIT_INLINE Ints root(Floats values) {
  constexpr int kBias = (127U + 2 * kRootBits) << 22U;
  return truncate(lanes_of<float>((lanes_of<int>(values) >> 1) + kBias));
}

// The bins are totalled as whole numbers first, so that every instruction set rounds alike.
SHAPEFIT_INLINE float total_of(const Ints (&block)[kVectors]) {
  Ints folded[kSides] = {};
#pragma GCC unroll 18
  for (int part = 0; part < kVectors; ++part) folded[part % kSides] += block[part];
  BinFloats total = __builtin_convertvector(fold(folded[0]), BinFloats);
  if constexpr (kSides == 2) total += __builtin_convertvector(fold(folded[kSides - 1]), BinFloats);
  return sum(total);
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
    Floats values[kLanes][kVectors];
    float totals[kLanes] = {};
    for (int lane = 0; lane < lanes; ++lane, sums += histogram_step) {
      Ints block[kVectors] = {};
      around.add(sums, lane, block);
#pragma GCC unroll 18
      for (int part = 0; part < kVectors; ++part) values[lane][part] = to_floats(block[part]);
      totals[lane] = total_of(block);
    }
    const Floats factors = 1 / (load<Floats>(totals) + kWhole * options.floor);
    for (int lane = 0; lane < lanes; ++lane, roots += kRootBlockLength) {
      const auto root_of = [&](int part) __attribute__((always_inline)) {
        return root(factors[lane] * (values[lane][min(part, kVectors - 1)] + offset));
      };
#pragma GCC unroll 9
      for (int part = 0; part < kVectors; part += 2) {
        const Shorts some = narrow(root_of(part), root_of(part + 1));
        const int room = min(kShortLanes, kRootBlockLength - part * kLanes);
        __builtin_memcpy(roots + ptrdiff_t{part} * kLanes, &some, room * sizeof *roots);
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
