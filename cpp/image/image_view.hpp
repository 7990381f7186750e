#pragma once

#include <cstddef>
#include <cstdint>

namespace shapefit {

enum class PixelType : std::uint8_t { kUint8, kUint16, kInt16, kInt32, kInt64, kFloat32, kFloat64 };

// A caller's pixels. Strides are in bytes, and may be negative or unaligned.
struct ImageView {
  const char* data;
  PixelType type;
  int width;
  int height;
  int channels;  // grey, grey and alpha, RGB or RGBA
  std::ptrdiff_t row_stride;
  std::ptrdiff_t pixel_stride;
  std::ptrdiff_t channel_stride;
};

// Grey pixels of our own. The stride is a multiple of kMaxLanes.
template <class Value>
struct PlaneOf {
  Value* data;
  int width;
  int height;
  std::ptrdiff_t stride;
};
using Plane = PlaneOf<float>;
using Levels = PlaneOf<std::uint16_t>;

// Maps (x, y) to (a x - b y + shift_x, b x + a y + shift_y).
struct Similarity {
  double a;
  double b;
  double shift_x;
  double shift_y;
};

}  // namespace shapefit
