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
  const ptrdiff_t whole = (plane.width - 1) / kLanes * kLanes;
  const Ints in_row = lane_numbers<Floats>() < static_cast<float>(plane.width - whole);
  const Floats corner = splat(plane.data[0]);
  Floats lowest = corner;
  Floats highest = corner;
  Ints not_numbers{};
  const auto add = [&](Floats values) __attribute__((always_inline)) {
    lowest = min(lowest, values);
    highest = max(highest, values);
    not_numbers |= values != values;  // NOLINT(misc-redundant-expression)
  };
  for (ptrdiff_t y = 0; y < plane.height; ++y) {
    const float* row = plane.data + y * plane.stride;
#pragma GCC unroll 2
    for (ptrdiff_t x = 0; x < whole; x += kLanes) add(load<Floats>(row + x));
    add(in_row ? load<Floats>(row + whole) : corner);
  }
  ValueRange range{lowest[0], highest[0], sum(to_floats(not_numbers)) != 0};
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
