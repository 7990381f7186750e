#pragma once

#include <array>
#include <vector>

#include "image/image_view.hpp"
#include "platform/buffer.hpp"

namespace shapefit {

// The Gaussian is cut at three standard deviations, and the plane's edge repeats.
Plane gaussian_blur(const Plane& source, float sigma, Buffer<float>& storage);

Plane difference_of_gaussians(const Plane& source, float inner_sigma, float outer_sigma,
                              Buffer<float>& storage);

// The edge pixels (x, y), row by row. The thresholds are multiples of the mean gradient, so they
// follow the plane's contrast. A sigma of 0 leaves out the blur.
std::vector<std::array<int, 2>> canny(const Plane& source, float sigma, float low, float high);

}  // namespace shapefit
