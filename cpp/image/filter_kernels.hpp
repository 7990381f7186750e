#pragma once

#include <cstdint>

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

// Each repeats the plane's edge. Targets have the source's size and stride.
struct FilterKernels {
  // Filters along both axes with taps[-radius ... radius]. `line` is scratch for
  // stride + 2 * radius floats.
  void (*smooth)(const Plane& source, const float* taps, int radius, const Plane& target,
                 float* line);

  // Writes the length of the Sobel gradient where it is a maximum across the edge, else 0, and
  // returns the sum of all lengths. `lines` is scratch for 8 * (stride + kMaxLanes) floats.
  double (*ridges)(const Plane& source, const Plane& target, float* lines);
};
SHAPEFIT_DECLARE_KERNELS(FilterKernels);

}  // namespace shapefit
