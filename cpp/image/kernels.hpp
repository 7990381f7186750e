#pragma once

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

struct ValueRange {
  float lowest;
  float highest;
  bool has_nan;
};

struct ImageKernels {
  // Samples `source` bilinearly, repeating its edge, and fills the padding of each target row too.
  // The source is at least 2 pixels a side.
  void (*warp)(const Plane& source, const Similarity& source_from_target, const Plane& target);

  ValueRange (*value_range)(const Plane& plane);
};
SHAPEFIT_DECLARE_KERNELS(ImageKernels);

}  // namespace shapefit
