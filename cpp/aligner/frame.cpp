#include "aligner/frame.hpp"

#include <algorithm>

#include "hog/integral_histogram.hpp"
#include "image/outliers.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

// The floor of a block's sum: a share of an average block's, and a few votes for a blank frame.
constexpr float kFloorShare = 0.1F;
constexpr float kFloorVotes = 4;
constexpr float kOffsetShare = 0.015F;  // of an average node's votes
// A node has hundreds of votes in most frames. With fewer than this, a few pixels may have taken up
// the contrast.
constexpr float kFaintVote = 40;

// Larger cells than a frame's own are read from a histogram of twice the pitch.
constexpr int kWidePitch = 2 * kRootPitch;
constexpr int kWidestCell = 4 * kWidePitch;

std::ptrdiff_t size_of(const RootHistogram& histogram) {
  return (histogram.last_y + 3) * histogram.stride;
}

// The first of `count`, one after another. In each row, node 1 begins a cache line.
RootHistogram make_histograms(Buffer<std::uint16_t>& storage, int last_x, int last_y, int count) {
  constexpr std::ptrdiff_t kLine = std::ptrdiff_t{4} * kRootBins;
  RootHistogram first{nullptr, last_x, last_y,
                      std::ptrdiff_t{round_up(last_x, kMaxLanes)} * kRootBins + kLine};
  first.sums = storage.reserve(count * size_of(first) + kLine) + first.stride + kLine - kRootBins;
  return first;
}

}  // namespace

void Layout::validate() const {
  require_range("a frame's width", width, 8, 2 * kMaxFrameSide);
  require_range("a frame's height", height, 8, 2 * kMaxFrameSide);
  require(tile == 0 || (tile >= 8 && tile <= 64 && tile % kRootPitch == 0), "a tile of ", tile,
          " pixels is not even, or not from 8 to 64");
}

void Layout::validate_cell(int cell) const {
  const bool is_wide = cell > largest_cell();
  require(cell > 0 && cell <= (tile > 0 ? largest_cell() : kWidestCell) &&
              cell % (is_wide ? kWidePitch : kRootPitch) == 0,
          "a cell of ", cell, " pixels does not suit its frame");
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

  layout_ = layout;
  histogram_ = make_histograms(sums_, height / kRootPitch, width / kRootPitch, count);
  wide_histogram_.sums = nullptr;
  const Levels levels = make_levels(levels_, height + 2, width + 2);
  integrate(count, range, levels);
  if (mean_vote_ >= kFaintVote) return;
  std::vector<Plane> planes(count);
  for (int index = 0; index < count; ++index) planes[index] = pieces_[index].pixels;
  if (cap_outliers(planes, range)) integrate(count, range, levels);
}

void Frame::integrate(int count, const ValueRange& range, const Levels& levels) {
  RootHistogram next = histogram_;
  std::int64_t total = 0;
  for (int index = 0; index < count; ++index, next.sums += size_of(next)) {
    sample_levels(pieces_[index].pixels, range, pieces_[index].lattice, levels);
    total += kernels<RootKernels>().integrate(levels, layout_.largest_cell() / kRootPitch, next);
  }
  mean_vote_ = static_cast<float>(total) / static_cast<float>(count * next.last_x * next.last_y);
}

const RootHistogram& Frame::wide_histogram() {
  if (wide_histogram_.sums == nullptr) {
    wide_histogram_ =
        make_histograms(wide_sums_, (histogram_.last_x + 1) / 2, (histogram_.last_y + 1) / 2, 1);
    kernels<RootKernels>().halve(histogram_, wide_histogram_);
  }
  return wide_histogram_;
}

RootBlocks Frame::blocks(int cell, const Places& points) {
  const bool is_wide = cell > layout_.largest_cell();
  const int pitch = is_wide ? kWidePitch : kRootPitch;
  const int nodes = cell / pitch;
  const float nodes_per_pixel = 1.0F / static_cast<float>(pitch);
  const auto origin = static_cast<float>(block_corner(0, kRootCells, nodes, pitch));
  Places corners;
  corners.x = nodes_per_pixel * points.x + origin;
  corners.y = nodes_per_pixel * points.y + origin;
  if (layout_.tile > 0) {
    // A block stays within its tile.
    const auto last = static_cast<float>(std::max(0, histogram_.last_x - kRootCells * nodes));
    corners.x = (corners.x - nodes_per_pixel * tile_origins_.x).max(0).min(last);
    corners.y = (corners.y - nodes_per_pixel * tile_origins_.y).max(0).min(last);
  }
  const float mean = is_wide ? mean_vote_ / 2 : mean_vote_;
  const auto area = static_cast<float>(kRootCells * kRootCells * nodes * nodes);
  std::int16_t* result = roots_.reserve(points.x.size() * kRootBlockLength);
  kernels<RootKernels>().blocks(
      is_wide ? wide_histogram() : histogram_,
      {corners.y.data(), corners.x.data(), static_cast<int>(points.x.size()),
       layout_.tile > 0 ? size_of(histogram_) : 0},
      {nodes, kOffsetShare * mean, kFloorShare * mean * area + kFloorVotes}, result);
  return result;
}

}  // namespace shapefit::aligner
