#pragma once

#include <vector>

#include "image/image_view.hpp"
#include "image/kernels.hpp"

namespace shapefit {

// Caps the few pixels, such as hot ones, that lie far beyond all others, and narrows `range` to
// match. Returns false, and changes nothing, if that would not halve the range.
bool cap_outliers(const std::vector<Plane>& planes, ValueRange& range);

}  // namespace shapefit
