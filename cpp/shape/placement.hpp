#pragma once

#include <Eigen/Core>
#include <array>
#include <complex>
#include <vector>

#include "image/image_view.hpp"

namespace shapefit {

// A point (x, y) is x + iy, which makes a similarity a multiplication and an addition.
using Point = std::complex<double>;
using Shape = Eigen::VectorXcd;
using Box = std::array<double, 4>;  // x0, y0, x1, y1

struct Pose {
  Point turn;  // scale and rotation
  Point shift;
};

inline Similarity as_similarity(const Pose& pose) {
  return {pose.turn.real(), pose.turn.imag(), pose.shift.real(), pose.shift.imag()};
}

inline Pose inverse(const Pose& pose) {
  const Point turn = std::conj(pose.turn) / std::norm(pose.turn);
  return {turn, -turn * pose.shift};
}

template <class Points>
Shape posed(const Eigen::MatrixBase<Points>& shape, const Pose& pose) {
  return pose.turn * shape.array().template cast<Point>() + pose.shift;
}

Box extent(const Shape& shape);

// Rejects an object that is outside the image, tiny or vast. `what` names the box in the message.
void require_object_in_image(const char* what, const Box& box, const ImageView& image);

// The pose that takes `mean` closest to `shape`.
Pose closest_pose(const Shape& mean, const Shape& shape);

// The same for a caller's shape, which is rejected if it cannot be fitted in `image`.
Pose pose_of_shape(const Shape& mean, const Shape& shape, const ImageView& image);

// Where a model's mean shape sits in a box, for one rotation of the object.
struct BoxPlacement {
  Pose pose;    // takes the mean shape into a box that is centred on the origin
  Point sides;  // that box's width and height
};

void validate(const std::vector<BoxPlacement>& placements);

// Rejects a box that cannot be fitted in `image`.
void require_box(const Box& box, const ImageView& image);

// The pose that puts the mean shape in `box`.
Pose pose_in_box(const BoxPlacement& placement, const Box& box);

}  // namespace shapefit
