#include "aligner/frame.hpp"

#include <algorithm>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

void resample_view(const View& view, Pose pose, Plane plane) {
  if (view.reflected) {
    // A frame of the reflection is, from its last row up, a frame of the image itself.
    const int last = plane.height - 1;
    pose = {reflect(pose.turn), reflect(pose.shift + pose.turn * Point(0, last))};
    plane.data += last * plane.stride;
    plane.stride = -plane.stride;
  }
  resample(view.image, as_similarity(pose), plane);
}

}  // namespace

void Layout::validate() const {
  require_range("a frame's width", width, 8, 2 * kMaxFrameSide);
  require_range("a frame's height", height, 8, 2 * kMaxFrameSide);
  require(tile == 0 || (tile >= 8 && tile <= 64 && tile % kHistogram.pitch == 0), "a tile of ",
          tile, " pixels is not even, or not from 8 to 64");
}

void validate_cell(int cell) {
  require(cell >= 2 && cell <= 64 && cell % kHistogram.pitch == 0, "a cell of ", cell,
          " pixels is not even, or not from 2 to 64");
}

void Frame::read(const View& view, const Pose& view_from_frame, const Layout& layout,
                 const PointsView& anchors) {
  tile_ = layout.tile;
  const auto count = static_cast<int>(anchors.size());
  const Plane plane = tile_ == 0 ? make_plane(pixels_, layout.width, layout.height)
                                 : make_plane(pixels_, tile_, tile_ * count);
  if (tile_ == 0) {
    resample_view(view, view_from_frame, plane);
  } else {
    tile_origins_ = anchors.array() - std::complex(0.5F, 0.5F) * static_cast<float>(tile_ - 1);
    for (int index = 0; index < count; ++index) {
      const Point origin = view_from_frame.turn * Point(tile_origins_[index]);
      resample_view(view, {view_from_frame.turn, origin + view_from_frame.shift},
                    {plane.data + index * tile_ * plane.stride, tile_, tile_, plane.stride});
    }
  }
  histogram_.compute(plane, kHistogram);
}

void Frame::blocks(int cell, const PointsView& points, float* result, std::ptrdiff_t stride) const {
  constexpr float kNodesPerPixel = 1.0F / kHistogram.pitch;
  const int nodes = cell / kHistogram.pitch;
  const auto origin = static_cast<float>(block_corner(0, kRootCells, nodes, kHistogram.pitch));
  const auto count = static_cast<int>(points.size());
  using Coordinates = Eigen::Array<float, Eigen::Dynamic, 1, 0, kMaxAnchors>;
  Coordinates x = Coordinates::Zero(round_up(count, kMaxLanes));
  Coordinates y = x;
  x.head(count) = kNodesPerPixel * points.real().array() + origin;
  y.head(count) = kNodesPerPixel * points.imag().array() + origin;
  if (tile_ > 0) {
    // A block stays within its tile, and off the row that the next tile's pixels have touched.
    const int side = tile_ / kHistogram.pitch;
    const auto last = static_cast<float>(std::max(1, side - kRootCells * nodes - 1));
    for (int index = 0; index < count; ++index) {
      const std::complex<float> offset = kNodesPerPixel * tile_origins_[index];
      x[index] = std::clamp(x[index] - offset.real(), 1.0F, last);
      y[index] =
          std::clamp(y[index] - offset.imag(), 1.0F, last) + static_cast<float>(index * side);
    }
  }
  kernels<HogKernels>().root_blocks(histogram_.view(), nodes, x.data(), y.data(), count, result,
                                    stride);
}

const float* Frame::keep_blocks(int cell, const PointsView& points) {
  blocks(cell, points, blocks_.reserve(points.size() * kRootBlockLength), kRootBlockLength);
  return blocks_.data();
}

}  // namespace shapefit::aligner
