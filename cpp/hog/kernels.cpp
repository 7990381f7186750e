#include "hog/kernels.hpp"

#include "hog/block.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

struct Gradients {
  Floats by_x;
  Floats by_y;
};

// Central differences along one row, with the plane's edge repeated. Zero beyond the row's end.
class GradientRow {
 public:
  SHAPEFIT_INLINE GradientRow(const Plane& plane, int y)
      : row_(plane.data + y * plane.stride),
        above_(plane.data + max(y - 1, 0) * plane.stride),
        below_(plane.data + min(y + 1, plane.height - 1) * plane.stride),
        width_(plane.width) {}

  // For pixels that do not touch the row's ends.
  [[nodiscard]] SHAPEFIT_INLINE Gradients inside(int x) const {
    return {load<Floats>(row_ + x + 1) - load<Floats>(row_ + x - 1),
            load<Floats>(below_ + x) - load<Floats>(above_ + x)};
  }

  [[nodiscard]] SHAPEFIT_INLINE Gradients at(int x) const {
    auto left = load<Floats>(row_ + x - 1);
    auto right = load<Floats>(row_ + x + 1);
    Floats by_y = load<Floats>(below_ + x) - load<Floats>(above_ + x);
    if (x == 0) left = lane_numbers<Floats>() > 0 ? left : load<Floats>(row_);
    if (x + kLanes >= width_) {
      const auto last = static_cast<float>(width_ - 1 - x);
      right = lane_numbers<Floats>() < last ? right : splat(row_[width_ - 1]);
      left = lane_numbers<Floats>() <= last ? left : right;
      by_y = lane_numbers<Floats>() <= last ? by_y : Floats{};
    }
    return {right - left, by_y};
  }

 private:
  const float* row_;
  const float* above_;
  const float* below_;
  int width_;
};

// Writes each pixel's vote and its orientation, from 0 to `bins`, and returns the votes' total.
SHAPEFIT_INLINE float orient_row(const Plane& plane, int y, float gain,
                                 const HistogramOptions& options, float* votes,
                                 float* orientations) {
  const int width = plane.width;
  const GradientRow row(plane, y);
  const bool is_signed = options.signed_gradients;
  const bool takes_root = options.root_magnitudes;
  const auto bins = static_cast<float>(options.bins);
  const float bins_per_radian = bins / (is_signed ? 2 * kPi : kPi);
  Floats total{};
  for (int x = 0; x < width; x += kLanes) {
    const Gradients gradients = row.at(x);
    const Floats by_x = gain * gradients.by_x;
    const Floats by_y = gain * gradients.by_y;

    Floats vote = sqrt(by_x * by_x + by_y * by_y);
    if (takes_root) vote = sqrt(vote);
    vote *= kVoteUnit;
    total += vote;
    store(votes + x, vote);

    Floats angle = first_quadrant_angle(abs(by_x), abs(by_y));
    angle = by_x < 0 ? kPi - angle : angle;
    const Floats orientation = angle * bins_per_radian;
    store(orientations + x, by_y < 0 ? bins - orientation : orientation);
  }
  return sum(total);
}

// Adds one row of nodes. A vote is shared linearly between the two nearest bins.
template <int Pitch>
SHAPEFIT_INLINE void accumulate_row(const float* lines, ptrdiff_t line_stride, ptrdiff_t nodes,
                                    int bins, const std::uint32_t* above, std::uint32_t* row) {
  const int slots = round_up(bins, 8);
  const auto turn = static_cast<float>(bins);
  for (int bin = 0; bin < slots; bin += kBinLanes) {
    const BinFloats centres = lane_numbers<BinFloats>() + static_cast<float>(bin);
    const BinCounts is_bin = __builtin_convertvector(centres < turn, BinCounts);
    BinCounts running{};
    store(row + bin, running);
    for (ptrdiff_t node = 0; node < nodes; ++node) {
      BinFloats shares = BinFloats{} + 0.5F;
#pragma GCC unroll 4
      for (int pixel = 0; pixel < Pitch * Pitch; ++pixel) {
        const float* vote = lines + pixel / Pitch * 2 * line_stride + node * Pitch + pixel % Pitch;
        // The distance round the circle is turn / 2 - |distance - turn / 2|.
        const BinFloats opposition = abs(abs(centres - vote[line_stride]) - turn / 2);
        shares += *vote * positive_part(opposition - (turn / 2 - 1));
      }
      running += __builtin_convertvector(__builtin_convertvector(shares, BinInts), BinCounts);
      const ptrdiff_t at = (node + 1) * slots + bin;
      store(row + at, load<BinCounts>(above + at) + (running & is_bin));
    }
  }
}

template <int Pitch>
double integrate_with_pitch(const Plane& plane, float gain, const HistogramOptions& options,
                            std::uint32_t* sums, float* lines) {
  const ptrdiff_t nodes = plane.width / Pitch;
  const ptrdiff_t row_length = (nodes + 1) * round_up(options.bins, 8);
  __builtin_memset(sums, 0, row_length * sizeof *sums);
  double total = 0;
  for (int y = 0; y + Pitch <= plane.height; y += Pitch, sums += row_length) {
    for (int line = 0; line < Pitch; ++line) {
      float* votes = lines + 2 * plane.stride * line;
      total += orient_row(plane, y + line, gain, options, votes, votes + plane.stride);
    }
    accumulate_row<Pitch>(lines, plane.stride, nodes, options.bins, sums, sums + row_length);
  }
  return total;
}

// The parts of gradients along +x, +y, -x and -y, and what each shares with the next of those.
struct Components {
  Floats axes[4];
  Floats diagonals[4];

  SHAPEFIT_INLINE explicit Components(const Gradients& gradients) {
    axes[0] = positive_part(gradients.by_x);
    axes[1] = positive_part(gradients.by_y);
    axes[2] = axes[0] - gradients.by_x;
    axes[3] = axes[1] - gradients.by_y;
    for (int axis = 0; axis < 4; ++axis) diagonals[axis] = min(axes[axis], axes[(axis + 1) % 4]);
  }
};

// The votes of kLanes / 2 nodes. In each group of four lanes, `quads[i][half]` has four bins of the
// group's first or second node.
struct NodeVotes {
  Floats quads[2][2];

  // Of two rows of kLanes pixels. A gradient (x, y) with x >= y >= 0 is (x - y) (1, 0) + y (1, 1).
  SHAPEFIT_INLINE NodeVotes(const Components& upper, const Components& lower) {
    Floats diagonals[4];
    for (int axis = 0; axis < 4; ++axis) {
      diagonals[axis] = upper.diagonals[axis] + lower.diagonals[axis];
    }
    Floats pairs[4];  // two nodes' votes for an axis, then for the diagonal after it
    for (int axis = 0; axis < 4; ++axis) {
      const Floats shared = diagonals[axis] + diagonals[(axis + 3) % 4];
      pairs[axis] = add_pairs(upper.axes[axis] + lower.axes[axis] - shared, diagonals[axis]);
    }
    for (int half = 0; half < 2; ++half) {
      quads[0][half] = pick_in_fours<0, 2>(pairs[2 * half], pairs[2 * half + 1]);
      quads[1][half] = pick_in_fours<1, 3>(pairs[2 * half], pairs[2 * half + 1]);
    }
  }

  template <int Group>
  struct Joined {
    static constexpr int source(int lane, int lanes) {
      return lane / 4 % 2 * lanes + Group * 4 + lane % 4;
    }
  };

  // The bins of one node, from Part * kBinLanes on.
  template <int Node, int Part>
  [[nodiscard]] SHAPEFIT_INLINE BinFloats bins() const {
    const Floats joined = shuffle<Joined<Node / 2>>(quads[Node % 2][Part], quads[Node % 2][1]);
    return load<BinFloats>(&joined);
  }
};

// Adds nodes to one row of running sums.
struct NodeWriter {
  static constexpr int kParts = 8 / kBinLanes;

  BinFloats units;  // of a vote for each bin
  const std::uint32_t* above;
  std::uint32_t* row;
  BinCounts running[kParts] = {};

  template <int Index = 0>
  SHAPEFIT_INLINE void add(const NodeVotes& votes, int count) {
    if constexpr (Index < kParts * kLanes / 2) {
      if (Index / kParts >= count) return;
      const BinFloats rounded = units * votes.bins<Index / kParts, Index % kParts>() + 0.5F;
      BinCounts& total = running[Index % kParts];
      total += __builtin_convertvector(__builtin_convertvector(rounded, BinInts), BinCounts);
      store(row, load<BinCounts>(above) + total);
      above += kBinLanes;
      row += kBinLanes;
      add<Index + 1>(votes, count);
    }
  }
};

double integrate_vector_votes(const Plane& plane, float gain, std::uint32_t* sums) {
  constexpr float kRoot2 = 1.41421356F;
  constexpr float kLengths[] = {1, kRoot2, 1, kRoot2, 1, kRoot2, 1, kRoot2};
  const BinFloats units = gain * kVoteUnit * load<BinFloats>(kLengths);
  const int nodes = plane.width / 2;
  const ptrdiff_t row_length = (nodes + 1) * ptrdiff_t{8};
  __builtin_memset(sums, 0, row_length * sizeof *sums);
  double total = 0;
  for (int y = 0; y + 2 <= plane.height; y += 2, sums += row_length) {
    const GradientRow upper(plane, y);
    const GradientRow lower(plane, y + 1);
    __builtin_memset(sums + row_length, 0, 8 * sizeof *sums);
    NodeWriter writer{units, sums + 8, sums + row_length + 8};
    const auto add_edge = [&](int x) __attribute__((always_inline)) {
      writer.add({Components(upper.at(x)), Components(lower.at(x))}, nodes - x / 2);
    };
    add_edge(0);
    int x = kLanes;
    for (; x + kLanes < plane.width; x += kLanes) {
      writer.add({Components(upper.inside(x)), Components(lower.inside(x))}, kLanes / 2);
    }
    if (x < plane.width) add_edge(x);
    for (const BinCounts& part : writer.running)
      total += sum(__builtin_convertvector(part, BinFloats));
  }
  return total;
}

double integrate(const Plane& plane, float gain, const HistogramOptions& options,
                 std::uint32_t* sums, float* lines) {
  static_assert(kMaxPitch == 2);
  if (options.vector_votes) return integrate_vector_votes(plane, gain, sums);
  return options.pitch == 1 ? integrate_with_pitch<1>(plane, gain, options, sums, lines)
                            : integrate_with_pitch<2>(plane, gain, options, sums, lines);
}

// Equation 12 differentiates the raw block r. The normalised h = r / n has
// dh = (I - h h^T) dr / n.
SHAPEFIT_INLINE void normalise_derivative(const float* block, int length, float inverse_norm,
                                          float* derivative) {
  BinFloats products{};
  for (int index = 0; index < length; index += kBinLanes) {
    products += load<BinFloats>(block + index) * load<BinFloats>(derivative + index);
  }
  const float along = sum(products);
  for (int index = 0; index < length; index += kBinLanes) {
    const BinFloats across =
        load<BinFloats>(derivative + index) - along * load<BinFloats>(block + index);
    store(derivative + index, inverse_norm * across);
  }
}

void describe(const HistogramView& histogram, const BlockShape& shape, float x, float y,
              float* block, float* by_x, float* by_y) {
  const int left = node_below(x);
  const int top = node_below(y);
  const float across = clamp(x - static_cast<float>(left), 0.0F, 1.0F);
  const float down = clamp(y - static_cast<float>(top), 0.0F, 1.0F);
  with_reader(shape.cells, histogram.slots, [&](auto reader) {
    // All corners of a block share one fraction, so whole blocks can be interpolated.
    alignas(BinFloats) float raw[2][2][kMaxBlockLength];
    const int length = reader.length(histogram);
    for (int row = 0; row < 2; ++row) {
      const auto rows = reader.rows(histogram, top + row, shape.cell_height);
      for (int column = 0; column < 2; ++column) {
        reader.read(histogram, reader.columns(histogram, left + column, shape.cell_width), rows,
                    [&](int index, BinFloats cell) { store(raw[row][column] + index, cell); });
      }
    }
    for (int index = 0; index < length; index += kBinLanes) {
      const auto corner = [&](int row, int column) {
        return load<BinFloats>(raw[row][column] + index);
      };
      const BinFloats upper_slope = corner(0, 1) - corner(0, 0);
      const BinFloats lower_slope = corner(1, 1) - corner(1, 0);
      const BinFloats upper = corner(0, 0) + across * upper_slope;
      const BinFloats lower = corner(1, 0) + across * lower_slope;
      store(block + index, upper + down * (lower - upper));
      if (by_x != nullptr) {
        store(by_x + index, upper_slope + down * (lower_slope - upper_slope));
        store(by_y + index, lower - upper);
      }
    }
    const float inverse_norm = reader.normalise(histogram, shape, block);
    if (by_x != nullptr) {
      normalise_derivative(block, length, inverse_norm, by_x);
      normalise_derivative(block, length, inverse_norm, by_y);
    }
  });
}

void gather_blocks(const HistogramView* histograms, const std::int32_t* histogram_of_sample,
                   const BlockShape& shape, const float* x, const float* y, int count,
                   float* blocks) {
  with_reader(shape.cells, histograms[0].slots, [&](auto reader) {
    for (ptrdiff_t sample = 0; sample < count; ++sample) {
      const HistogramView histogram = histograms[histogram_of_sample[sample]];
      float* block = blocks + sample * reader.length(histogram);
      reader.read(histogram,
                  reader.columns(histogram, node_below(x[sample] + 0.5F), shape.cell_width),
                  reader.rows(histogram, node_below(y[sample] + 0.5F), shape.cell_height),
                  [&](int index, BinFloats cell) { store(block + index, cell); });
      reader.normalise(histogram, shape, block);
    }
  });
}

using RootReader = BlockReader<kRootCells, true>;
constexpr int kRootVectors = kRootBlockLength / kBinLanes;

// Where kLanes blocks lie: the borders of the two nearest blocks on each axis, and their shares.
struct Surroundings {
  RootReader::Borders<Ints> columns[2];
  RootReader::Borders<Ints> rows[2];
  Floats shares[2][2];

  SHAPEFIT_INLINE Surroundings(const HistogramView& histogram, int cell_side, Floats x, Floats y) {
    const Ints left = nodes_below(x);
    const Ints top = nodes_below(y);
    const Floats across = clamp(x - to_floats(left), Floats{}, splat(1));
    const Floats down = clamp(y - to_floats(top), Floats{}, splat(1));
    for (int side = 0; side < 2; ++side) {
      columns[side] = RootReader::columns(histogram, left + side, Ints{} + cell_side);
      rows[side] = RootReader::rows(histogram, top + side, Ints{} + cell_side);
      shares[side][1] = (side == 0 ? 1 - down : down) * across;
      shares[side][0] = (side == 0 ? 1 - down : down) * (1 - across);
    }
  }

  SHAPEFIT_INLINE void interpolate(const HistogramView& histogram, unsigned lane,
                                   BinFloats* block) const {
#pragma GCC unroll 1
    for (unsigned corner = 0; corner < 4; ++corner) {
      const float share = shares[corner / 2][corner % 2][lane];
      RootReader::read(histogram, columns[corner % 2].lane(lane), rows[corner / 2].lane(lane),
                       [&](int at, BinFloats cell) { block[at / kBinLanes] += share * cell; });
    }
  }

  // With cells of one node, the four blocks are parts of one that is a cell larger.
  SHAPEFIT_INLINE void interpolate_nodes(const HistogramView& histogram, unsigned lane,
                                         BinFloats* block) const {
    using Larger = BlockReader<kRootCells + 1, true>;
    const auto widened = [lane](const RootReader::Borders<Ints>* two) {
      Larger::Borders<int> borders;
      for (int at = 0; at <= kRootCells; ++at) borders.offsets[at] = two[0].offsets[at][lane];
      borders.offsets[kRootCells + 1] = two[1].offsets[kRootCells][lane];
      return borders;
    };
    Larger::read(histogram, widened(columns), widened(rows),
                 [&](int at, BinFloats cell) __attribute__((always_inline)) {
#pragma GCC unroll 4
                   for (int corner = 0; corner < 4; ++corner) {
                     const int y = at / 8 / Larger::kCells - corner / 2;
                     const int x = at / 8 % Larger::kCells - corner % 2;
                     if (y < 0 || y >= kRootCells || x < 0 || x >= kRootCells) continue;
                     block[((y * kRootCells + x) * 8 + at % 8) / kBinLanes] +=
                         shares[corner / 2][corner % 2][lane] * cell;
                   }
                 });
  }
};

void root_blocks(const HistogramView& histogram, int cell_side, const float* x, const float* y,
                 int count, float* blocks, ptrdiff_t stride) {
  const HistogramView view = histogram;
  // The same floor as for an L2 norm, which is sqrt(72) times smaller for an average block.
  const auto area = static_cast<float>(cell_side * cell_side);
  const float floor = __builtin_sqrtf(kRootBlockLength * RootReader::epsilon_squared(view, area));
  for (int first = 0; first < count; first += kLanes, blocks += kLanes * stride) {
    const Surroundings around(view, cell_side, load<Floats>(x + first), load<Floats>(y + first));
    const int lanes = min(kLanes, count - first);
    // The roots are taken before the norm is known, so that nothing waits for the sum.
    float factors[kLanes];
    const auto read_all = [&](const auto& interpolate) __attribute__((always_inline)) {
      for (int lane = 0; lane < lanes; ++lane) {
        BinFloats block[kRootVectors] = {};
        interpolate(lane, block);
        BinFloats total{};
#pragma GCC unroll 18
        for (int part = 0; part < kRootVectors; ++part) {
          total += block[part];
          store(blocks + lane * stride + part * kBinLanes, sqrt(block[part]));
        }
        factors[lane] = 1 / __builtin_sqrtf(sum(total) + floor);
      }
    };
    if (cell_side == 1) {
      read_all([&](int lane, BinFloats* block)
                   __attribute__((always_inline)) { around.interpolate_nodes(view, lane, block); });
    } else {
      read_all([&](int lane, BinFloats* block)
                   __attribute__((always_inline)) { around.interpolate(view, lane, block); });
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (int at = 0; at < kRootBlockLength; at += kBinLanes) {
        float* values = blocks + lane * stride + at;
        store(values, factors[lane] * load<BinFloats>(values));
      }
    }
  }
}

}  // namespace

template <>
const HogKernels& kernel_table<HogKernels, kUnitSet>() {
  static constexpr HogKernels kTable{integrate, describe, gather_blocks, root_blocks};
  return kTable;
}

}  // namespace shapefit
