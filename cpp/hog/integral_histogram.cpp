#include "hog/integral_histogram.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {

void validate(const HistogramOptions& options) {
  require_range("bins", options.bins, 2, kMaxBins);
  require_range("pitch", options.pitch, 1, kMaxPitch);
  require_range("epsilon", options.epsilon, 0.0F, 100.0F);
}

void validate(const HistogramOptions& options, int width, int height) {
  // This keeps every offset into the sums within 32 bits, and the sums within about 4 GB.
  const int limit = 1'000'000'000 / round_up(options.bins, 8) * options.pitch * options.pitch;
  require(std::int64_t{width} * height <= limit, "the image has ", width, " x ", height,
          " pixels, but an integral histogram with these options takes at most ", limit);
}

void validate(const BlockShape& shape, int pitch) {
  require_range("cells", shape.cells, 1, kMaxCells);
  for (const std::int64_t nodes : {shape.cell_width, shape.cell_height}) {
    require_range<std::int64_t>("a cell's side", nodes * pitch, pitch, kMaxCellSide);
  }
}

void IntegralHistogram::compute(const Plane& plane, const HistogramOptions& options) {
  thread_local Buffer<float> lines;
  const float gain = contrast_gain(plane);
  const int last_x = plane.width / options.pitch;
  const int last_y = plane.height / options.pitch;
  const int slots = round_up(options.bins, 8);
  std::uint32_t* sums = sums_.reserve(static_cast<std::size_t>(last_x + 1) * (last_y + 1) * slots);
  const double total = kernels<HogKernels>().integrate(
      plane, gain, options, sums, lines.reserve(2 * plane.stride * options.pitch));
  // An average block spreads the mean vote evenly over its bins.
  const double average_norm = total / last_x / last_y / std::sqrt(options.bins);
  view_ = {sums, last_x, last_y, slots, static_cast<float>(options.epsilon * average_norm)};
  options_ = options;
  is_blank_ = gain == 0;
}

void IntegralHistogram::blocks(const BlockShape& shape, const double* centres, std::ptrdiff_t count,
                               bool derivatives, float* result) const {
  validate(shape, options_.pitch);
  require(count >= 0 && std::all_of(centres, centres + 2 * count,
                                    [](double value) { return std::isfinite(value); }),
          "the points have coordinates that are not finite");
  const auto describe = kernels<HogKernels>().describe;
  const int pitch = options_.pitch;
  const std::ptrdiff_t cells = static_cast<std::ptrdiff_t>(shape.cells) * shape.cells;
  using Padded = std::array<float, kMaxBlockLength>;
  const auto append = [&](const Padded& source, float factor) {
    const bool unpadded = options_.bins == view_.slots;
    const std::ptrdiff_t run = unpadded ? cells * options_.bins : options_.bins;
    for (std::ptrdiff_t cell = 0; cell < (unpadded ? 1 : cells); ++cell) {
      const float* first = source.data() + cell * view_.slots;
      result = std::transform(first, first + run, result, [=](float v) { return factor * v; });
    }
  };
  Padded block{};
  Padded by_x{};
  Padded by_y{};
  for (const double* centre = centres; centre < centres + 2 * count; centre += 2) {
    const double x = block_corner(centre[0], shape.cells, shape.cell_width, pitch);
    const double y = block_corner(centre[1], shape.cells, shape.cell_height, pitch);
    describe(view_, shape, static_cast<float>(x), static_cast<float>(y), block.data(),
             derivatives ? by_x.data() : nullptr, by_y.data());
    if (derivatives) {
      append(by_x, 1.0F / static_cast<float>(pitch));
      append(by_y, 1.0F / static_cast<float>(pitch));
    } else {
      append(block, 1);
    }
  }
}

IntegralHistogram histogram_of(const ImageView& image, const HistogramOptions& options) {
  validate(options);
  validate(options, image.width, image.height);
  Buffer<float> grey;
  IntegralHistogram histogram;
  histogram.compute(to_grey(image, grey), options);
  return histogram;
}

}  // namespace shapefit
