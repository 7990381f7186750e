#pragma once

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

constexpr int kMaxReduction = 3;

struct ValueRange {
  float lowest;
  float highest;
  bool finite;
};

struct ImageKernels {
  // Writes the mean luma of each square of `factor` pixels a side. `line` is scratch for
  // 5 * factor * target.width floats.
  void (*reduce)(const ImageView& source, int factor, const Plane& target, float* line);

  // Samples `source` bilinearly, repeating its edge, and fills the padding of each target row too.
  // The source is at least 2 pixels a side.
  void (*warp)(const Plane& source, const Similarity& source_from_target, const Plane& target);

  ValueRange (*value_range)(const Plane& plane);
};
SHAPEFIT_DECLARE_KERNELS(ImageKernels);

}  // namespace shapefit
