// From a plane's gradients to running sums of their votes, for hog/kernels.cpp alone.
#pragma once

#include "hog/kernels.hpp"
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

struct Vote {
  Floats size;
  Floats orientation;  // from 0 to the number of bins
};

class Compass {
 public:
  SHAPEFIT_INLINE explicit Compass(const HistogramOptions& options)
      : takes_root_(options.root_magnitudes),
        bins_(static_cast<float>(options.bins)),
        bins_per_radian_(bins_ / (options.signed_gradients ? 2 * kPi : kPi)) {}

  [[nodiscard]] SHAPEFIT_INLINE Vote vote(const Gradients& gradients) const {
    const auto [by_x, by_y] = gradients;
    const Floats length = sqrt(by_x * by_x + by_y * by_y);
    Floats angle = first_quadrant_angle(abs(by_x), abs(by_y));
    angle = by_x < 0 ? kPi - angle : angle;
    const Floats orientation = angle * bins_per_radian_;
    return {takes_root_ ? sqrt(length) : length, by_y < 0 ? bins_ - orientation : orientation};
  }

 private:
  bool takes_root_;
  float bins_;
  float bins_per_radian_;
};

// Writes each pixel's vote and its orientation, and returns the votes' total.
SHAPEFIT_INLINE float orient_row(const Plane& plane, int y, float gain,
                                 const HistogramOptions& options, float* votes,
                                 float* orientations) {
  const int width = plane.width;
  const GradientRow row(plane, y);
  const Compass compass(options);
  Floats total{};
  for (int x = 0; x < width; x += kLanes) {
    const Gradients gradients = row.at(x);
    const Vote vote = compass.vote({gain * gradients.by_x, gain * gradients.by_y});
    total += kVoteUnit * vote.size;
    store(votes + x, kVoteUnit * vote.size);
    store(orientations + x, vote.orientation);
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

inline double integrate_vector_votes(const Plane& plane, float gain, std::uint32_t* sums) {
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

inline double integrate(const Plane& plane, float gain, const HistogramOptions& options,
                        std::uint32_t* sums, float* lines) {
  static_assert(kMaxPitch == 2);
  if (options.vector_votes) return integrate_vector_votes(plane, gain, sums);
  return options.pitch == 1 ? integrate_with_pitch<1>(plane, gain, options, sums, lines)
                            : integrate_with_pitch<2>(plane, gain, options, sums, lines);
}

}  // namespace
}  // namespace shapefit
