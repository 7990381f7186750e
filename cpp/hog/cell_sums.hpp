// From a plane's gradients straight to the histograms of cells, for hog/kernels.cpp alone.
#pragma once

#include "hog/voting.hpp"

namespace shapefit {
namespace {

// For each column of votes v with orientations o, and each k: ramp_k = sum v min(o, k + 1).
// This takes two instructions a bin, and a bin's share is a second difference of the ramps.
SHAPEFIT_INLINE void sum_ramps(const float* lines, ptrdiff_t stride, int width, int height,
                               int bins, float* totals, float* ramps) {
  for (int x = 0; x < width; x += kLanes) {
    for (int first = 0; first < bins; first += kBinsAtOnce) {
      Floats total{};
      Floats sums[kBinsAtOnce] = {};
      for (ptrdiff_t y = 0; y < height; ++y) {
        const auto votes = load<Floats>(lines + 2 * y * stride + x);
        const auto orientations = load<Floats>(lines + (2 * y + 1) * stride + x);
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

SHAPEFIT_INLINE float sum_of(const float* values, int count) {
  BinFloats sums{};
  int index = 0;
  for (; index + kBinLanes <= count; index += kBinLanes) sums += load<BinFloats>(values + index);
  float total = sum(sums);
  for (; index < count; ++index) total += values[index];
  return total;
}

inline void sum_cells(const Plane& plane, const CellRow& row, const HistogramOptions& options,
                      float* cells, float* scratch) {
  const int width = row.count * row.cell_width;
  const int bins = options.bins;
  const ptrdiff_t stride = round_up(width, kMaxLanes);
  const Compass compass(options);
  for (ptrdiff_t y = 0; y < row.cell_height; ++y) {
    const GradientRow gradients(plane, row.top + static_cast<int>(y));
    for (int x = 0; x < width; x += kLanes) {
      const bool is_inside = row.left > 0 || (x > 0 && x + kLanes < plane.width);
      const Vote vote = compass.vote(is_inside ? gradients.inside(row.left + x) : gradients.at(x));
      store(scratch + 2 * y * stride + x, vote.size);
      store(scratch + (2 * y + 1) * stride + x, vote.orientation);
    }
  }
  float* totals = scratch + 2 * stride * row.cell_height;
  float* ramps = totals + stride;
  sum_ramps(scratch, stride, width, row.cell_height, bins, totals, ramps);
  for (int x = 0; x < width; x += row.cell_width, cells += bins) {
    // `beyond` is the sum of the shares of all later bins.
    float beyond = sum_of(totals + x, row.cell_width);
    float ramp = 0;
    for (int bin = 0; bin < bins; ++bin) {
      const float next = sum_of(ramps + bin * stride + x, row.cell_width);
      cells[bin] = __builtin_fabsf(beyond - (next - ramp));
      beyond = next - ramp;
      ramp = next;
    }
    cells[0] += __builtin_fabsf(beyond);
  }
}

}  // namespace
}  // namespace shapefit
