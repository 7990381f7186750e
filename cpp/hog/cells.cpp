#include "hog/cells.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

// Per pixel, an integral histogram costs about this many times a direct sum.
constexpr double kIntegralCost = 3;

// The part of the image from (left, top) up to (right, bottom), exclusive.
ImageView part_of(ImageView image, int left, int top, int right, int bottom) {
  image.data += top * image.row_stride + left * image.pixel_stride;
  image.width = right - left;
  image.height = bottom - top;
  return image;
}

void sum_cells(const Plane& plane, const CellRow& row, const HistogramOptions& options,
               float* cells) {
  thread_local Buffer<float> scratch;
  const std::size_t lines = 2 * row.cell_height + options.bins + kBinsAtOnce;
  kernels<HogKernels>().sum_cells(plane, row, options, cells,
                                  scratch.reserve(lines * plane.stride));
}

void normalise(float* values, Eigen::Index length) {
  Eigen::Map<Eigen::VectorXf> block(values, length);
  const float square = block.squaredNorm();
  require(std::isfinite(square),
          "the image has pixels that are not finite, or too large, where the blocks lie");
  block *= 1 / std::sqrt(square + 1e-37F);
}

}  // namespace

void grid_blocks(const ImageView& image, const HistogramOptions& options, const BlockShape& shape,
                 float* result) {
  const auto [cells, width, height] = shape;
  const int across = blocks_along(image.width, width, cells);
  const int down = blocks_along(image.height, height, cells);
  if (across == 0 || down == 0) return;
  const std::ptrdiff_t run = std::ptrdiff_t{cells} * options.bins;
  const std::ptrdiff_t row_length = std::ptrdiff_t{image.width / width} * options.bins;
  std::vector<float> latest(cells * row_length);  // the last rows of cells, in a ring
  Buffer<float> grey;
  for (int row = 0; row < down + cells - 1; ++row) {
    const int top = std::max(row * height - 1, 0);
    const int bottom = std::min((row + 1) * height + 1, image.height);
    sum_cells(to_grey(part_of(image, 0, top, image.width, bottom), grey),
              {0, row * height - top, width, height, image.width / width}, options,
              &latest[row % cells * row_length]);
    for (std::ptrdiff_t column = 0; column < across && row + 1 >= cells; ++column) {
      for (int line = 1; line <= cells; ++line) {
        result = std::copy_n(&latest[(row + line) % cells * row_length + column * options.bins],
                             run, result);
      }
      normalise(result - cells * run, cells * run);
    }
  }
}

void point_blocks(const ImageView& image, const HistogramOptions& options, const BlockShape& shape,
                  const double* centres, std::ptrdiff_t count, float* result) {
  const Eigen::Array2i sides(shape.cells * shape.cell_width, shape.cells * shape.cell_height);
  const Eigen::Array2i extent(image.width, image.height);
  const Eigen::Array2d to_centre = (sides - 1).cast<double>() / 2;
  const auto given = Eigen::Array2Xd::Map(centres, 2, count);
  require(given.allFinite(), "the points have coordinates that are not finite");
  const Eigen::Array2Xd corners = ((given.colwise() - to_centre) + 0.5).floor().max(-1e7).min(1e7);
  // An integral histogram rounds to a share of the whole image's range, which bytes keep small.
  if (image.type == PixelType::kUint8 &&
      static_cast<double>(count) * sides.prod() > kIntegralCost * extent.cast<double>().prod()) {
    const Eigen::Array2Xd rounded = corners.colwise() + to_centre;
    return histogram_of(image, options).blocks(shape, rounded.data(), count, false, result);
  }

  thread_local Buffer<float> grey;
  thread_local IntegralHistogram at_edge;
  const std::ptrdiff_t run = std::ptrdiff_t{shape.cells} * options.bins;
  for (std::ptrdiff_t index = 0; index < count; ++index, result += shape.cells * run) {
    // With the pixels round it that its gradients need.
    const Eigen::Array2i corner = corners.col(index).cast<int>();
    const Eigen::Array2i first = (corner - 1).max(0).min(extent - 2);
    const Eigen::Array2i end = (corner + sides + 1).max(first + 2).min(extent);
    const Plane plane = to_grey(part_of(image, first.x(), first.y(), end.x(), end.y()), grey);
    if ((end - first == sides + 2).all()) {
      for (int row = 0; row < shape.cells; ++row) {
        sum_cells(
            plane,
            {1, 1 + row * shape.cell_height, shape.cell_width, shape.cell_height, shape.cells},
            options, result + row * run);
      }
      normalise(result, shape.cells * run);
    } else {
      const Eigen::Array2d centre = (corner - first).cast<double>() + to_centre;
      at_edge.compute(plane, options);
      at_edge.blocks(shape, centre.data(), 1, false, result);
    }
  }
}

}  // namespace shapefit
