#include "aligner/patch.hpp"

#include <algorithm>
#include <cmath>

#include "image/filter_kernels.hpp"
#include "image/resample.hpp"

namespace shapefit::aligner {
namespace {

constexpr double kArea = 200;      // in pixels
constexpr double kThinnest = 0.2;  // of the length

Eigen::Map<RowMatrix, 0, Eigen::OuterStride<>> values_of(const Plane& plane) {
  return {plane.data, plane.height, plane.width, Eigen::OuterStride<>(plane.stride)};
}

}  // namespace

Patch::Patch(const Shape& mean) {
  Eigen::Array2d sides(mean.real().maxCoeff() - mean.real().minCoeff(),
                       mean.imag().maxCoeff() - mean.imag().minCoeff());
  sides = sides.max(kThinnest * sides.maxCoeff()).max(0.01).min(10);
  resolution_ = std::sqrt(kArea / sides.prod());
  pixels_.setZero(std::lround(sides.y() * resolution_), std::lround(sides.x() * resolution_));
}

Plane Patch::read(const ImageView& image, const Pose& pose, int beside, int above) const {
  thread_local Buffer<float> storage;
  const int width = static_cast<int>(pixels_.cols()) + 2 * beside;
  const int height = static_cast<int>(pixels_.rows()) + 2 * above;
  const Point turn = pose.turn / resolution_;
  const Point corner = pose.shift - turn * Point(width - 1, height - 1) / 2.0;
  const Plane plane = resample(image, as_similarity({turn, corner}), width, height, storage);
  contrast_gain(plane);  // rejects pixels that are not finite
  values_of(plane).array() -= values_of(plane).mean();
  return plane;
}

void Patch::learn(const ImageView& image, const Pose& pose, float share) {
  pixels_ += share * (values_of(read(image, pose, 0, 0)) - pixels_);
}

double Patch::places(Point reach) const {
  return 4 * reach.real() * reach.imag() * resolution_ * resolution_;
}

Patch::Match Patch::find(const ImageView& image, const Pose& pose, Point reach,
                         float penalty) const {
  thread_local Buffer<float> storage;
  const auto beside = static_cast<int>(std::ceil(reach.real() * resolution_));
  const auto above = static_cast<int>(std::ceil(reach.imag() * resolution_));
  const Plane likeness = make_plane(storage, 2 * beside + 1, 2 * above + 1);
  kernels<FilterKernels>().liken(read(image, pose, beside, above), pixels_.data(),
                                 static_cast<int>(pixels_.cols()), static_cast<int>(pixels_.rows()),
                                 likeness);
  const auto costs = [penalty](int side) -> Eigen::ArrayXf {
    return penalty * Eigen::ArrayXf::LinSpaced(2 * side + 1, -1, 1).square();
  };
  int x = 0;
  int y = 0;
  ((values_of(likeness).array().rowwise() - costs(beside).transpose()).colwise() - costs(above))
      .maxCoeff(&y, &x);
  return {pose.shift + pose.turn * Point(x - beside, y - above) / resolution_,
          values_of(likeness)(y, x)};
}

}  // namespace shapefit::aligner
