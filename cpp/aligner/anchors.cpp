#include "aligner/anchors.hpp"

#include "aligner/kernels.hpp"
#include "platform/require.hpp"

namespace shapefit::aligner {

Places Places::of(const PointsView& points) {
  require_range<Eigen::Index>("the number of points", points.size(), 0, kMaxAnchors);
  return {points.real(), points.imag()};
}

Anchors::Anchors(const Eigen::MatrixX2i& ends, const Points& shares)
    : count_(static_cast<int>(shares.size())) {
  require_range("the number of anchors", count_, 1, kMaxAnchors);
  require(ends.rows() == count_, "each anchor needs two ends and a share");
  ends_.setZero(round_up(count_, kMaxLanes), 2).topRows(count_) = ends;
  shares_.setZero(ends_.rows(), 2).topRows(count_) << shares.real(), shares.imag();
}

void Anchors::validate(Eigen::Index landmarks) const {
  require(ends_.minCoeff() >= 0 && ends_.maxCoeff() < landmarks,
          "the anchors do not match the model's landmarks");
}

Places Anchors::on(const PointsView& shape) const {
  Places places;
  places.x.resize(count_);
  places.y.resize(count_);
  kernels<AlignerKernels>().place({ends_.col(0).data(), ends_.col(1).data(), shares_.col(0).data(),
                                   shares_.col(1).data(), count_},
                                  reinterpret_cast<const float*>(shape.data()), places.x.data(),
                                  places.y.data());
  return places;
}

}  // namespace shapefit::aligner
