#pragma once

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

// Grey levels run from 0 to this, so that two gradients add up within 16 bits.
constexpr int kTopLevel = 16383;

// A Levels plane has this many spare values on both sides of each row, and room for a multiple of
// this many rows.
constexpr int kLevelMargin = 2 * kMaxLanes;

// Pixel (i, j) of a target lies at (i + x + j x_per_row, y + j y_per_row) in its source.
struct Shear {
  double x;
  double x_per_row;
  double y;
  double y_per_row;
};

struct ShearKernels {
  // target = gain (source - lowest), with the ends of each row repeated into its margins.
  void (*quantise)(const Plane& source, float lowest, float gain, const Levels& target);

  // Samples bilinearly, repeating the source's first and last row. To the sides it reads the
  // margins, so they must be filled if it goes there. No position is beyond 2^30.
  void (*shear)(const Levels& source, const Shear& shear, const Levels& target);

  // The same, but writes pixel (i, j) at (j, i). `strip` is scratch for 8 rows of the result.
  void (*shear_and_transpose)(const Levels& source, const Shear& shear, const Levels& strip,
                              const Levels& target);
};
SHAPEFIT_DECLARE_KERNELS(ShearKernels);

}  // namespace shapefit
