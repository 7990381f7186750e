#pragma once

#include <cstdint>

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

// The first two repeat the plane's edge, and their targets have the source's size and stride.
struct FilterKernels {
  // Filters along both axes with taps[-radius ... radius]. `line` is scratch for
  // stride + 2 * radius floats.
  void (*smooth)(const Plane& source, const float* taps, int radius, const Plane& target,
                 float* line);

  // Writes the length of the Sobel gradient where it is a maximum across the edge, else 0, and
  // returns the sum of all lengths. `lines` is scratch for 8 * (stride + kMaxLanes) floats.
  double (*ridges)(const Plane& source, const Plane& target, float* lines);

  // For each place of a patch within the source: twice their covariance, over the sum of their
  // variances. The patch's values sum to 0. The target has a value for each place.
  void (*liken)(const Plane& source, const float* patch, int width, int height,
                const Plane& target);
};
SHAPEFIT_DECLARE_KERNELS(FilterKernels);

}  // namespace shapefit
