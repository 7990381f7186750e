// From a plane's gradients straight to the histograms of cells, for hog/kernels.cpp alone.
#pragma once

#include "hog/voting.hpp"

namespace shapefit {
namespace {

inline void orient(const Plane& plane, const Rectangle& part, const HistogramOptions& options,
                   const VoteLines& votes) {
  const auto [left, top, width, height] = part;
  const int plane_width = plane.width;
  const Compass compass(options);
  auto [line, stride] = votes;
  for (int y = top; y < top + height; ++y, line += 2 * stride) {
    const GradientRow gradients(plane, y);
    for (int x = 0; x < width; x += kLanes) {
      const int at = left + x;
      const bool is_inside = at > 0 && at + kLanes < plane_width;
      const Vote vote = compass.vote(is_inside ? gradients.inside(at) : gradients.at(at));
      store(line + x, vote.size);
      store(line + stride + x, vote.orientation);
    }
  }
}

// For each column of votes v with orientations o, and each k: ramp_k = sum v min(o, k + 1).
// This takes two instructions a bin, and a bin's share is a second difference of the ramps.
SHAPEFIT_INLINE void sum_ramps(const VoteLines& source, int width, int height, int bins,
                               float* totals, float* ramps, ptrdiff_t stride) {
  const auto [lines, line_stride] = source;
  for (int x = 0; x < width; x += kLanes) {
    for (int first = 0; first < bins; first += kBinsAtOnce) {
      Floats total{};
      Floats sums[kBinsAtOnce] = {};
      for (ptrdiff_t y = 0; y < height; ++y) {
        const auto votes = load<Floats>(lines + 2 * y * line_stride + x);
        const auto orientations = load<Floats>(lines + (2 * y + 1) * line_stride + x);
        // Against a positive knee, floats compare as their bits do, which is faster.
        const auto bits = load<Ints>(&orientations);
        total += votes;
#pragma GCC unroll 9
        for (int bin = 0; bin < kBinsAtOnce; ++bin) {
          const Floats knee = splat(static_cast<float>(first + bin + 1));
          const Ints least = min(bits, load<Ints>(&knee));
          sums[bin] += votes * load<Floats>(&least);
        }
      }
      store(totals + x, total);
      for (int bin = 0; bin < kBinsAtOnce; ++bin)
        store(ramps + (first + bin) * stride + x, sums[bin]);
    }
  }
}

// The sums of `count` values in each of four lines.
SHAPEFIT_INLINE Quad sum_four(const float* values, ptrdiff_t stride, int count) {
  BinFloats sums[4] = {};
  int at = 0;
  for (; at + kBinLanes <= count; at += kBinLanes) {
    for (int line = 0; line < 4; ++line) sums[line] += load<BinFloats>(values + line * stride + at);
  }
  if (at < count) {
    const BinInts counts = lane_numbers<BinFloats>() < static_cast<float>(count - at);
    for (int line = 0; line < 4; ++line) {
      sums[line] += counts ? load<BinFloats>(values + line * stride + at) : BinFloats{};
    }
  }
  Quad halves[2] = {};
  store(halves, add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3])));
  return halves[0] + halves[1];
}

inline void sum_cells(const VoteLines& votes, const BlockShape& shape, int bins, float* cells,
                      float* scratch) {
  const int cell_width = shape.cell_width;
  const int width = shape.cells * cell_width;
  const ptrdiff_t stride = round_up(width, kMaxLanes);
  sum_ramps(votes, width, shape.cell_height, bins, scratch, scratch + stride, stride);
  float sums[kMaxBins + 4] = {};  // the total, then the ramps
  for (int x = 0; x < width; x += cell_width, cells += bins) {
    for (int line = 0; line <= bins; line += 4) {
      store(sums + line, sum_four(scratch + line * stride + x, stride, cell_width));
    }
    // `beyond` is the sum of the shares of all later bins.
    float beyond = sums[0];
    float ramp = 0;
    for (int bin = 0; bin < bins; ++bin) {
      const float next = sums[bin + 1];
      cells[bin] = __builtin_fabsf(beyond - (next - ramp));
      beyond = next - ramp;
      ramp = next;
    }
    cells[0] += __builtin_fabsf(beyond);
  }
}

}  // namespace
}  // namespace shapefit
