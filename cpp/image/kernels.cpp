#include "image/kernels.hpp"

#include "image/bilinear.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

void warp(const Plane& source, const Similarity& source_from_target, const Plane& target) {
  const auto [a, b, shift_x, shift_y] = source_from_target;
  const Bilinear pixels(source);
  // Addresses are worked out a run ahead of the loads, so that they need not be pulled from
  // vector registers one by one.
  constexpr int kRun = 128;
  Bilinear::Places places[kRun / kLanes];
  for (int y = 0; y < target.height; ++y) {
    const auto row_x = static_cast<float>(shift_x - b * y);
    const auto row_y = static_cast<float>(shift_y + a * y);
    for (int begin = 0; begin < target.width; begin += kRun) {
      const int count = min(kRun, target.width - begin);
      Floats columns = lane_numbers<Floats>() + static_cast<float>(begin);
      const int vectors = (count + kLanes - 1) / kLanes;
      for (int index = 0; index < vectors; ++index, columns += kLanes) {
        places[index] = pixels.locate(static_cast<float>(a) * columns + row_x,
                                      static_cast<float>(b) * columns + row_y);
      }
      float* row = target.data + y * target.stride + begin;
      for (ptrdiff_t index = 0; index < vectors; ++index) {
        store(row + index * kLanes, pixels.sample(places[index]));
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
