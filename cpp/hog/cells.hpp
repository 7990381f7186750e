// HOG blocks on whole pixels, summed directly. For one use this is sooner done than an integral
// histogram, and gives the same blocks but for rounding.
#pragma once

#include "hog/integral_histogram.hpp"

namespace shapefit {

// How many blocks fit along a side, a cell apart.
inline int blocks_along(int pixels, int cell, int cells) {
  return pixels / cell < cells ? 0 : pixels / cell - cells + 1;
}

// These take a pitch of 1 and no epsilon, and write cells^2 * bins values for each block.
void grid_blocks(const ImageView& image, const HistogramOptions& options, const BlockShape& shape,
                 float* result);

// Each centre (x, y) moves by up to half a pixel, so that its block covers whole pixels.
void point_blocks(const ImageView& image, const HistogramOptions& options, const BlockShape& shape,
                  const double* centres, std::ptrdiff_t count, float* result);

}  // namespace shapefit
