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

inline double integrate(const Plane& plane, float gain, const HistogramOptions& options,
                        std::uint32_t* sums, float* lines) {
  static_assert(kMaxPitch == 2);
  return options.pitch == 1 ? integrate_with_pitch<1>(plane, gain, options, sums, lines)
                            : integrate_with_pitch<2>(plane, gain, options, sums, lines);
}

}  // namespace
}  // namespace shapefit
