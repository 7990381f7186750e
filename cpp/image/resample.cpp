#include "image/resample.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/kernels.hpp"
#include "image/reduce_kernels.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

void reduce_rows(const ImageView& source, int factor, const Plane& target) {
  thread_local Buffer<float> line;
  kernels<ReduceKernels>().reduce(source, factor, target,
                                  line.reserve(5 * static_cast<std::size_t>(source.width)));
}

// Fortran's order, or a photo that was turned upright by its strides, is read as it lies in memory.
void reduce_columns(const ImageView& source, int factor, const Plane& target) {
  constexpr int kStrip = 128;
  thread_local Buffer<float> storage;
  ImageView columns = source;
  columns.width = source.height;
  std::swap(columns.row_stride, columns.pixel_stride);
  for (int x = 0; x < target.width; x += kStrip) {
    const Plane strip = make_plane(storage, target.height, std::min(kStrip, target.width - x));
    columns.data = source.data + x * source.pixel_stride * factor;
    columns.height = strip.height * factor;
    reduce_rows(columns, factor, strip);
    kernels<ReduceKernels>().transpose(strip,
                                       {target.data + x, strip.height, strip.width, target.stride});
  }
}

Plane reduce(const ImageView& source, int factor, Buffer<float>& storage) {
  const Plane plane = make_plane(storage, source.width / factor, source.height / factor);
  const bool by_rows = std::abs(source.pixel_stride) <= std::abs(source.row_stride);
  (by_rows ? reduce_rows : reduce_columns)(source, factor, plane);
  return plane;
}

// The first of the squares of `side` pixels that an interval needs, and their number (2 or more).
// Squares are counted from the image's corner, so a small shift of the frame does not change them.
std::pair<int, int> squares_covering(double from, double to, int side, int extent) {
  const int squares = extent / side;
  const auto first = static_cast<int>(std::clamp(from / side - 1, 0.0, squares - 2.0));
  const auto last = static_cast<int>(std::clamp(to / side + 1, first + 1.0, squares - 1.0));
  return {first, last - first + 1};
}

}  // namespace

void validate(const ImageView& image) {
  require(image.data != nullptr && image.type <= PixelType::kFloat64,
          "the image has no pixels, or an unknown type");
  require_range("the image's width", image.width, kSmallestSide, kLargestSide);
  require_range("the image's height", image.height, kSmallestSide, kLargestSide);
  require_range("the image's channels", image.channels, 1, 4);
}

void require_plane_size(int width, int height) {
  constexpr int kMaxPixels = 100'000'000;
  require(width > 0 && height > 0 && width <= kMaxPixels / height && width <= 1'000'000,
          "a working frame of ", width, " x ", height, " pixels is empty or over the limit of ",
          kMaxPixels);
}

Plane make_plane(Buffer<float>& storage, int width, int height) {
  const std::ptrdiff_t stride = round_up(width, kMaxLanes);
  return {storage.reserve(stride * height + kMaxLanes) + kMaxLanes, width, height, stride};
}

Plane to_grey(const ImageView& image, Buffer<float>& storage) { return reduce(image, 1, storage); }

Plane to_unit_contrast(const ImageView& image, Buffer<float>& storage) {
  require_plane_size(image.width, image.height);
  const Plane plane = to_grey(image, storage);
  const float gain = contrast_gain(plane);
  const float base = plane.data[0];
  for (int y = 0; y < plane.height; ++y) {
    float* row = plane.data + y * plane.stride;
    for (int x = 0; x < plane.width; ++x) row[x] = gain * (row[x] - base);
  }
  return plane;
}

Reduced reduce_for(const ImageView& image, const Similarity& image_from_frame, int width,
                   int height, bool rough, Buffer<float>& storage) {
  const auto [a, b, shift_x, shift_y] = image_from_frame;
  const double scale = std::sqrt(a * a + b * b);
  require(scale < 1e9 && std::abs(shift_x) + std::abs(shift_y) < 1e12,
          "the frame's position and scale must be finite, and of the order of the image's size");

  // Against aliasing, squares of pixels are averaged first. In a large square only every
  // `spacing`-th pixel is read, which bounds the work.
  const int widest = std::min(image.width, image.height) / 2;
  const int wanted = std::clamp(static_cast<int>(scale + 0.4), 1, widest);
  const int factor = wanted >= 4 && (rough || wanted <= 7) ? 2 : std::min(wanted, kMaxReduction);
  const int spacing = std::min((wanted + (factor - 1) / 2) / factor, widest / factor);
  const int side = factor * spacing;

  const auto [from_x, to_x] = std::minmax({0.0, a * width, -b * height, a * width - b * height});
  const auto [from_y, to_y] = std::minmax({0.0, b * width, a * height, b * width + a * height});
  const auto [left, columns] =
      squares_covering(shift_x + from_x, shift_x + to_x, side, image.width);
  const auto [top, rows] = squares_covering(shift_y + from_y, shift_y + to_y, side, image.height);
  const int first_x = left * side + spacing / 2;
  const int first_y = top * side + spacing / 2;

  ImageView region = image;
  region.data += first_y * image.row_stride + first_x * image.pixel_stride;
  region.width = columns * factor;
  region.height = rows * factor;
  region.row_stride *= spacing;
  region.pixel_stride *= spacing;
  const double to_centre = 0.5 * (factor - 1) * spacing;
  return {reduce(region, factor, storage),
          {a / side, b / side, (shift_x - first_x - to_centre) / side,
           (shift_y - first_y - to_centre) / side}};
}

Plane resample(const ImageView& image, const Similarity& image_from_frame, int width, int height,
               Buffer<float>& storage) {
  thread_local Buffer<float> reduced_storage;
  const Reduced reduced =
      reduce_for(image, image_from_frame, width, height, false, reduced_storage);
  const Plane frame = make_plane(storage, width, height);
  kernels<ImageKernels>().warp(reduced.pixels, reduced.from_frame, frame);
  return frame;
}

ValueRange finite_range(const Plane& plane) {
  const ValueRange range = kernels<ImageKernels>().value_range(plane);
  require(!range.has_nan && std::isfinite(range.highest - range.lowest),
          "the image has pixels that are not finite (nan, infinite, or beyond float32) in the "
          "region that is read");
  return range;
}

float contrast_gain(const ValueRange& range) {
  const float spread = range.highest - range.lowest;
  // A spread at the level of rounding errors is not contrast.
  const bool blank = spread <= 1e-6F * std::abs(range.highest) || spread < 1e-30F;
  return blank ? 0.0F : 1.0F / spread;
}

}  // namespace shapefit
