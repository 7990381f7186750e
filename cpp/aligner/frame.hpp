// The part of an image that one level of the Aligner reads.
#pragma once

#include <Eigen/Core>

#include "hog/integral_histogram.hpp"
#include "image/image_view.hpp"
#include "shape/placement.hpp"

namespace shapefit::aligner {

using Points = Eigen::VectorXcf;  // in a frame
using PointsView = Eigen::Ref<const Points>;

constexpr HistogramOptions kHistogram{8, 2, true, false, 0.1F, true};
constexpr int kMaxAnchors = 256;

// An image, or its reflection: the same pixels with x negated.
struct View {
  ImageView image;
  bool reflected;
};

inline Point reflect(Point point) { return -std::conj(point); }

struct Layout {
  int width;
  int height;
  int tile;  // unless 0, only a square of this side round each anchor is read

  void validate() const;
};

// A few landmarks on a large object need fine detail, but only near themselves. Their tiles are
// stacked into one plane, so that one integral histogram serves them all.
class Frame {
 public:
  // `anchors` are the centres of the tiles, if the layout has any.
  void read(const View& view, const Pose& view_from_frame, const Layout& layout,
            const PointsView& anchors);

  // Writes a root block for each point, `stride` floats apart. Point i is read from tile i.
  void blocks(int cell, const PointsView& points, float* result, std::ptrdiff_t stride) const;

  // The same, as rows that the frame keeps until the next call.
  const float* keep_blocks(int cell, const PointsView& points);
  [[nodiscard]] const float* kept_blocks() const { return blocks_.data(); }

  [[nodiscard]] const IntegralHistogram& histogram() const& { return histogram_; }
  [[nodiscard]] IntegralHistogram histogram() && { return std::move(histogram_); }

 private:
  Buffer<float> pixels_;
  Buffer<float> blocks_;
  IntegralHistogram histogram_;
  int tile_ = 0;
  Points tile_origins_;
};

void validate_cell(int cell);

}  // namespace shapefit::aligner
