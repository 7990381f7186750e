#pragma once

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

constexpr int kMaxReduction = 3;

struct ReduceKernels {
  // Writes the mean luma of each square of `factor` pixels a side. `line` is scratch for
  // 5 * factor * target.width floats.
  void (*reduce)(const ImageView& source, int factor, const Plane& target, float* line);
  // Writes whole groups of four values, so the target's rows need room for that.
  void (*transpose)(const Plane& source, const Plane& target);
};
SHAPEFIT_DECLARE_KERNELS(ReduceKernels);

}  // namespace shapefit
