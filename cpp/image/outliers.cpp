#include "image/outliers.hpp"

#include <algorithm>

namespace shapefit {
namespace {

constexpr int kSampleStep = 3;
constexpr std::ptrdiff_t kRarity = 200;  // one in so many pixels, at each end, may be an outlier
// In spreads of the others. A capped speck still stands out, as it may be what is to be found.
constexpr float kLeeway = 2;

}  // namespace

bool cap_outliers(const std::vector<Plane>& planes, ValueRange& range) {
  std::vector<float> values;
  for (const Plane& plane : planes) {
    for (std::ptrdiff_t y = 0; y < plane.height; y += kSampleStep) {
      for (int x = 0; x < plane.width; x += kSampleStep) {
        values.push_back(plane.data[y * plane.stride + x]);
      }
    }
  }
  const auto count = static_cast<std::ptrdiff_t>(values.size());
  const auto ranked = [&](std::ptrdiff_t rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
  };
  const float low = ranked(count / kRarity);
  const float high = ranked(count - 1 - count / kRarity);
  const float lowest = std::max(range.lowest, low - kLeeway * (high - low));
  const float highest = std::min(range.highest, high + kLeeway * (high - low));
  if (low == high || highest - lowest > (range.highest - range.lowest) / 2) return false;

  for (const Plane& plane : planes) {
    for (std::ptrdiff_t y = 0; y < plane.height; ++y) {
      float* row = plane.data + y * plane.stride;
      for (int x = 0; x < plane.width; ++x) row[x] = std::clamp(row[x], lowest, highest);
    }
  }
  range = {lowest, highest, false};
  return true;
}

}  // namespace shapefit
