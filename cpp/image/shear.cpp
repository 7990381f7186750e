#include "image/shear.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/resample.hpp"
#include "image/shear_kernels.hpp"

namespace shapefit {
namespace {

// Beyond these steps, the target is less than a pixel of the source, or the source's shorter side,
// which alone can keep it from being reduced, is less than a pixel of the target.
constexpr double kShortestStep = 1e-6;
constexpr double kLongestStep = 4;
constexpr double kFarthest = 1e7;

}  // namespace

Levels make_levels(Buffer<std::uint16_t>& storage, int width, int height) {
  // With an odd number of cache lines in a row, a column does not evict itself.
  const std::ptrdiff_t stride = round_up(width + kLevelMargin, 2 * kLevelMargin) + kLevelMargin;
  return {storage.reserve(stride * round_up(height, kLevelMargin)) + kLevelMargin, width, height,
          stride};
}

// The first pass takes a row of the source for each step `down`, slid sideways so that those steps
// line up in a column. Once transposed, the second does the same for the steps `across`.
void sample_levels(const Plane& source, const ValueRange& range, const Lattice& lattice,
                   const Levels& target) {
  thread_local struct {
    Buffer<std::uint16_t> levels, strip, between;
  } storage;
  auto [origin, down, across] = lattice;
  const double square = std::norm(down);
  if (square < kShortestStep * kShortestStep || square > kLongestStep * kLongestStep) {
    std::fill_n(target.data - kLevelMargin, target.height * target.stride, 0);
    return;
  }
  const auto& kernel = kernels<ShearKernels>();
  const Levels levels = make_levels(storage.levels, source.width, source.height);
  kernel.quantise(source, range.lowest, kTopLevel * contrast_gain(range), levels);

  int columns = target.width;
  int rows = target.height;
  const bool transposes_twice = std::abs(down.real()) > std::abs(down.imag());
  if (transposes_twice) {
    std::swap(down, across);
    std::swap(columns, rows);
  }
  const double slide = across.imag() / down.imag();
  const double pitch = across.real() - down.real() * slide;
  const double half_across = 0.5 * (rows - 1);
  const double half_down = 0.5 * (columns - 1);
  const std::complex<double> centre = origin + half_down * down + half_across * across;
  const double centre_x = std::clamp(centre.real(), -kFarthest, kFarthest);
  const double centre_y = std::clamp(centre.imag(), -kFarthest, kFarthest);

  // Both slides are whole pixels at the centre, so an upright frame is interpolated only once.
  const double spare = std::ceil(std::abs(slide) * half_across);
  const double reach = std::abs(pitch) * half_across;
  const double left = std::floor(centre_x - reach);
  const double middle = spare + half_down;
  const Shear first{left - middle * down.real(), down.real(), centre_y - middle * down.imag(),
                    down.imag()};
  const Shear second{spare - half_across * slide, slide, centre_x - left - half_across * pitch,
                     pitch};
  const Levels between = make_levels(storage.between, columns + 2 * static_cast<int>(spare),
                                     static_cast<int>(centre_x + reach - left) + 2);
  const Levels strip = make_levels(storage.strip, std::max(between.height, columns), 8);
  kernel.shear_and_transpose(levels, first, strip, between);
  if (transposes_twice) return kernel.shear_and_transpose(between, second, strip, target);
  kernel.shear(between, second, target);
}

}  // namespace shapefit
