#include "aligner/frame.hpp"

#include <algorithm>

#include "hog/integral_histogram.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

// The floor of a block's sum: a share of an average block's, and a few votes for a blank frame.
constexpr float kFloorShare = 0.1F;
constexpr float kFloorVotes = 4;
constexpr float kOffsetShare = 0.015F;  // of an average node's votes

}  // namespace

void Layout::validate() const {
  require_range("a frame's width", width, 8, 2 * kMaxFrameSide);
  require_range("a frame's height", height, 8, 2 * kMaxFrameSide);
  require(tile == 0 || (tile >= 8 && tile <= 64 && tile % kRootPitch == 0), "a tile of ", tile,
          " pixels is not even, or not from 8 to 64");
}

void Layout::validate_cell(int cell) const {
  require(cell >= kRootPitch && cell <= largest_cell() && cell % kRootPitch == 0, "a cell of ",
          cell, " pixels is not even, or not from ", kRootPitch, " to ", largest_cell());
}

void Frame::Piece::read(const View& view, Pose pose, int width, int height, bool rough) {
  const Point to_last_row(0, height - 1);
  // A frame of the reflection is, from its last row up, a frame of the image itself.
  if (view.reflected) pose = {reflect(pose.turn), reflect(pose.shift + pose.turn * to_last_row)};
  const auto [plane, place] =
      reduce_for(view.image, as_similarity(pose), width, height, rough, storage);
  const Point along_x(place.a, place.b);
  const Point along_y(-place.b, place.a);
  const Point origin(place.shift_x, place.shift_y);
  pixels = plane;
  lattice = view.reflected ? Lattice{origin + along_x * to_last_row, -along_y, along_x}
                           : Lattice{origin, along_y, along_x};
}

void Frame::read(const View& view, const Pose& view_from_frame, const Layout& layout,
                 const Places& anchors) {
  const bool tiled = layout.tile > 0;
  const int width = tiled ? layout.tile : layout.width;
  const int height = tiled ? layout.tile : layout.height;
  const auto count = tiled ? static_cast<int>(anchors.x.size()) : 1;
  if (tiled) {
    const float to_corner = 0.5F * static_cast<float>(layout.tile - 1);
    tile_origins_.x = anchors.x - to_corner;
    tile_origins_.y = anchors.y - to_corner;
  }

  // Gradients need one more pixel all round. All tiles share one contrast.
  pieces_.resize(std::max<std::size_t>(pieces_.size(), count));
  ValueRange range{};
  for (int index = 0; index < count; ++index) {
    const Point origin = tiled ? Point(tile_origins_.x[index], tile_origins_.y[index]) : 0;
    const auto [turn, shift] = view_from_frame;
    pieces_[index].read(view, {turn, shift + turn * (origin - Point(1, 1))}, width + 2, height + 2,
                        layout.coarse);
    const ValueRange own = finite_range(pieces_[index].pixels);
    if (index == 0) range = own;
    range.lowest = std::min(range.lowest, own.lowest);
    range.highest = std::max(range.highest, own.highest);
  }

  const int last_x = height / kRootPitch;
  const int last_y = width / kRootPitch;
  const std::ptrdiff_t stride = std::ptrdiff_t{last_x + 3 + kMaxLanes} * kRootBins;
  const std::ptrdiff_t step = (last_y + 3) * stride;
  histogram_ = {sums_.reserve(count * step) + stride + kRootBins, last_x, last_y, stride};
  tile_step_ = tiled ? step : 0;
  const Levels levels = make_levels(levels_, height + 2, width + 2);
  std::int64_t total = 0;
  for (int index = 0; index < count; ++index) {
    sample_levels(pieces_[index].pixels, range, pieces_[index].lattice, levels);
    total +=
        kernels<RootKernels>().integrate(levels, layout.largest_cell() / kRootPitch,
                                         {histogram_.sums + index * step, last_x, last_y, stride});
  }
  mean_vote_ = static_cast<float>(total) / static_cast<float>(count * last_x * last_y);
}

RootBlocks Frame::blocks(int cell, const Places& points) {
  constexpr float kNodesPerPixel = 1.0F / kRootPitch;
  const int nodes = cell / kRootPitch;
  const auto origin = static_cast<float>(block_corner(0, kRootCells, nodes, kRootPitch));
  Places corners;
  corners.x = kNodesPerPixel * points.x + origin;
  corners.y = kNodesPerPixel * points.y + origin;
  if (tile_step_ > 0) {
    // A block stays within its tile.
    const auto last = static_cast<float>(std::max(0, histogram_.last_x - kRootCells * nodes));
    corners.x = (corners.x - kNodesPerPixel * tile_origins_.x).max(0).min(last);
    corners.y = (corners.y - kNodesPerPixel * tile_origins_.y).max(0).min(last);
  }
  const auto count = static_cast<int>(points.x.size());
  const auto area = static_cast<float>(kRootCells * kRootCells * nodes * nodes);
  std::int16_t* result = roots_.reserve(points.x.size() * kRootBlockLength);
  kernels<RootKernels>().blocks(
      histogram_, {corners.y.data(), corners.x.data(), count, tile_step_},
      {nodes, kOffsetShare * mean_vote_, kFloorShare * mean_vote_ * area + kFloorVotes}, result);
  return result;
}

}  // namespace shapefit::aligner
