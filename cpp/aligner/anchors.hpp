// The points at which blocks are read.
#pragma once

#include <Eigen/Core>

namespace shapefit::aligner {

using Points = Eigen::VectorXcf;  // in a frame
using PointsView = Eigen::Ref<const Points>;

constexpr int kMaxAnchors = 256;

// It needs no allocation, and kernels may use its storage up to a multiple of kMaxLanes.
using PerAnchor = Eigen::Array<float, Eigen::Dynamic, 1, 0, kMaxAnchors>;

struct Places {
  PerAnchor x;
  PerAnchor y;

  static Places of(const PointsView& points);
};

// Points that move with a shape s: s[first] + share (s[second] - s[first]). A complex share lies
// off the line between the two.
class Anchors {
 public:
  Anchors(const Eigen::MatrixX2i& ends, const Points& shares);

  void validate(Eigen::Index landmarks) const;
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] Places on(const PointsView& shape) const;

 private:
  int count_;
  Eigen::MatrixX2i ends_;  // both are padded with rows of zeros
  Eigen::MatrixX2f shares_;
};

}  // namespace shapefit::aligner
