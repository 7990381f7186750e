// Resampling in 16 bits by two shears. It is several times as fast as `resample`, and blurs a
// turned frame a little more.
#pragma once

#include <complex>

#include "image/image_view.hpp"
#include "image/kernels.hpp"
#include "platform/buffer.hpp"

namespace shapefit {

Levels make_levels(Buffer<std::uint16_t>& storage, int width, int height);

// Where a target's pixels lie in its source. The two steps are square to each other, and as long.
struct Lattice {
  std::complex<double> origin;
  std::complex<double> next_column;
  std::complex<double> next_row;
};

// Samples `source`, whose edge repeats, with `range` stretched from 0 to kTopLevel. Steps that are
// too long or too short to show anything give a blank target.
void sample_levels(const Plane& source, const ValueRange& range, const Lattice& lattice,
                   const Levels& target);

}  // namespace shapefit
