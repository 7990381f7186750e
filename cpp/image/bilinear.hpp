// Bilinear interpolation of a plane, for the kernels.cpp files alone.
#pragma once

#include "image/image_view.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

// The plane is at least 2 pixels a side, and its edge repeats.
class Bilinear {
 public:
  struct Places {
    alignas(Floats) std::int32_t offsets[kLanes];
    Floats across;
    Floats down;
  };

  SHAPEFIT_INLINE explicit Bilinear(const Plane& plane)
      : upper_(plane.data),
        lower_(plane.data + plane.stride),
        stride_(static_cast<std::int32_t>(plane.stride)),
        last_x_(splat(static_cast<float>(plane.width - 1))),
        last_y_(splat(static_cast<float>(plane.height - 1))) {}

  [[nodiscard]] SHAPEFIT_INLINE Places locate(Floats x, Floats y) const {
    x = min(positive_part(x), last_x_);
    y = min(positive_part(y), last_y_);
    const Ints left = truncate(min(x, last_x_ - 1));
    const Ints top = truncate(min(y, last_y_ - 1));
    Places places;
    store(places.offsets, top * stride_ + left);
    places.across = x - to_floats(left);
    places.down = y - to_floats(top);
    return places;
  }

  [[nodiscard]] SHAPEFIT_INLINE Floats sample(const Places& places) const {
    const auto above = load_pairs([&](int lane) { return upper_ + places.offsets[lane]; });
    const auto below = load_pairs([&](int lane) { return lower_ + places.offsets[lane]; });
    const Floats top = above.left + places.across * (above.right - above.left);
    const Floats bottom = below.left + places.across * (below.right - below.left);
    return top + places.down * (bottom - top);
  }

 private:
  const float* upper_;
  const float* lower_;
  std::int32_t stride_;
  Floats last_x_;
  Floats last_y_;
};

}  // namespace
}  // namespace shapefit
