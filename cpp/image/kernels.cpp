#include "image/kernels.hpp"

#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

void warp(const Plane& source, const Similarity& source_from_target, const Plane& target) {
  const auto [a, b, shift_x, shift_y] = source_from_target;
  const Floats last_x = splat(static_cast<float>(source.width - 1));
  const Floats last_y = splat(static_cast<float>(source.height - 1));
  const auto stride = static_cast<std::int32_t>(source.stride);
  const float* upper = source.data;
  const float* lower = source.data + stride;
  // Addresses are worked out a run ahead of the loads, so that they need not be pulled from
  // vector registers one by one.
  constexpr int kRun = 128;
  alignas(Floats) std::int32_t offsets[kRun];
  alignas(Floats) float across[kRun];
  alignas(Floats) float down[kRun];
  for (int y = 0; y < target.height; ++y) {
    const auto row_x = static_cast<float>(shift_x - b * y);
    const auto row_y = static_cast<float>(shift_y + a * y);
    for (int begin = 0; begin < target.width; begin += kRun) {
      const int count = min(kRun, target.width - begin);
      Floats columns = lane_numbers<Floats>() + static_cast<float>(begin);
      for (int x = 0; x < count; x += kLanes, columns += kLanes) {
        const Floats at_x = min(positive_part(static_cast<float>(a) * columns + row_x), last_x);
        const Floats at_y = min(positive_part(static_cast<float>(b) * columns + row_y), last_y);
        const Ints left = truncate(min(at_x, last_x - 1));
        const Ints top = truncate(min(at_y, last_y - 1));
        store(offsets + x, top * stride + left);
        store(across + x, at_x - to_floats(left));
        store(down + x, at_y - to_floats(top));
      }
      float* row = target.data + y * target.stride + begin;
      for (int x = 0; x < count; x += kLanes) {
        const auto above = load_pairs([&](int lane) { return upper + offsets[x + lane]; });
        const auto below = load_pairs([&](int lane) { return lower + offsets[x + lane]; });
        const auto fraction = load<Floats>(across + x);
        const Floats top = above.left + fraction * (above.right - above.left);
        const Floats bottom = below.left + fraction * (below.right - below.left);
        store(row + x, top + load<Floats>(down + x) * (bottom - top));
      }
    }
  }
}

ValueRange value_range(const Plane& plane) {
  const int width = plane.width;
  const Floats corner = splat(plane.data[0]);
  Floats lowest = corner;
  Floats highest = corner;
  Ints not_finite{};
  for (ptrdiff_t y = 0; y < plane.height; ++y) {
    for (int x = 0; x < width; x += kLanes) {
      auto values = load<Floats>(plane.data + y * plane.stride + x);
      if (x + kLanes > width) {
        values = lane_numbers<Floats>() < static_cast<float>(width - x) ? values : corner;
      }
      lowest = min(values, lowest);
      highest = max(values, highest);
      not_finite |= values * 0.0F != 0;
    }
  }
  ValueRange range{lowest[0], highest[0], sum(to_floats(not_finite)) == 0};
  for (int lane = 1; lane < kLanes; ++lane) {
    range.lowest = min(range.lowest, lowest[lane]);
    range.highest = max(range.highest, highest[lane]);
  }
  return range;
}

}  // namespace

template <>
const ImageKernels& kernel_table<ImageKernels, kUnitSet>() {
  static constexpr ImageKernels kTable{warp, value_range};
  return kTable;
}

}  // namespace shapefit
