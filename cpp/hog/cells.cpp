#include "hog/cells.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

using Pixel = Eigen::Array2i;

// Blocks that begin within this many of their heights are read together, if they lie thickly.
constexpr int kBandBlocks = 3;

// The votes from `first` up to `end`, exclusive, until this thread's next call. Beyond the image
// they are zero.
VoteLines read_votes(const ImageView& image, const HistogramOptions& options, const Pixel& first,
                     const Pixel& end) {
  thread_local Buffer<float> grey;
  thread_local Buffer<float> lines;
  const Pixel extent(image.width, image.height);
  const Pixel sides = end - first;
  const Pixel from = first.max(0);
  const Pixel inside = end.min(extent) - from;
  const bool is_whole = (inside == sides).all();
  // Vectors may begin at any pixel.
  const std::ptrdiff_t stride = round_up(sides.x(), kMaxLanes) + kMaxLanes;
  const VoteLines votes{lines.reserve(2 * stride * sides.y()), stride};
  if (!is_whole) std::fill_n(votes.data, 2 * stride * sides.y(), 0.0F);
  if ((inside <= 0).any()) return votes;

  // With the pixels round them that their gradients need.
  const Pixel corner = (from - 1).max(0);
  const Pixel read = (from + inside + 1).min(extent) - corner;
  ImageView part = image;
  part.data += corner.y() * image.row_stride + corner.x() * image.pixel_stride;
  part.width = read.x();
  part.height = read.y();
  const Pixel margin = from - corner;
  const Pixel skipped = from - first;
  kernels<HogKernels>().orient(to_grey(part, grey),
                               {margin.x(), margin.y(), inside.x(), inside.y()}, options,
                               {votes.data + 2 * stride * skipped.y() + skipped.x(), stride});
  return votes;
}

void sum_cells(const VoteLines& votes, const BlockShape& row, int bins, float* cells) {
  thread_local Buffer<float> scratch;
  const std::size_t width = round_up(row.cells * row.cell_width, kMaxLanes);
  kernels<HogKernels>().sum_cells(votes, row, bins, cells,
                                  scratch.reserve((bins + kBinsAtOnce + 4) * width));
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
  for (int row = 0; row < down + cells - 1; ++row) {
    sum_cells(read_votes(image, options, {0, row * height}, {image.width, (row + 1) * height}),
              {image.width / width, width, height}, options.bins,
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
  const Pixel sides(shape.cells * shape.cell_width, shape.cells * shape.cell_height);
  const auto given = Eigen::Array2Xd::Map(centres, 2, count);
  require(given.allFinite(), "the points have coordinates that are not finite");
  const Eigen::Array2d before = -sides.cast<double>();
  const Eigen::Array2d after(image.width, image.height);
  Eigen::Array2Xi corners(2, count);
  std::map<int, std::vector<std::ptrdiff_t>> bands;
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const Eigen::Array2d corner = given.col(index) + before / 2 + 1;
    corners.col(index) = (corner.max(before).min(after) - before).cast<int>() - sides;
    bands[corners(1, index) / (kBandBlocks * sides.y())].push_back(index);
  }

  const std::ptrdiff_t run = std::ptrdiff_t{shape.cells} * options.bins;
  const auto write = [&](std::ptrdiff_t index, VoteLines votes, const Pixel& offset) {
    float* block = result + index * shape.cells * run;
    votes.data += 2 * votes.stride * offset.y() + offset.x();
    for (int row = 0; row < shape.cells;
         ++row, votes.data += 2 * votes.stride * shape.cell_height) {
      sum_cells(votes, shape, options.bins, block + row * run);
    }
    normalise(block, shape.cells * run);
  };
  for (const auto& band : bands) {
    const std::vector<std::ptrdiff_t>& members = band.second;
    Pixel first = corners.col(members[0]);
    Pixel end = first;
    for (const std::ptrdiff_t index : members) {
      first = first.min(corners.col(index));
      end = end.max(corners.col(index) + sides);
    }
    // A block alone also reads a margin, and its short rows cost more.
    const double alone = static_cast<double>(members.size()) * (sides + 6).prod();
    if (alone > (end - first).cast<double>().prod()) {
      const VoteLines votes = read_votes(image, options, first, end);
      for (const std::ptrdiff_t index : members) write(index, votes, corners.col(index) - first);
      continue;
    }
    for (const std::ptrdiff_t index : members) {
      const Pixel corner = corners.col(index);
      write(index, read_votes(image, options, corner, corner + sides), Pixel::Zero());
    }
  }
}

}  // namespace shapefit
