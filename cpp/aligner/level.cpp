#include "aligner/level.hpp"

#include <array>

#include "platform/require.hpp"

namespace shapefit::aligner {

void Anchors::validate(Eigen::Index landmarks) const {
  require_range<Eigen::Index>("the number of anchors", shares.size(), 1, kMaxAnchors);
  require(ends.rows() == shares.size() && ends.minCoeff() >= 0 && ends.maxCoeff() < landmarks,
          "the anchors do not match the model's landmarks");
}

PointsView Anchors::on(const PointsView& shape) const {
  thread_local std::array<std::complex<float>, kMaxAnchors> storage;
  Eigen::Map<Points> points(storage.data(), shares.size());
  // Spelt out in floats, which is several times as fast as the library's complex product.
  const auto* from = reinterpret_cast<const float*>(shape.data());
  auto* to = reinterpret_cast<float*>(points.data());
  for (Eigen::Index index = 0; index < shares.size(); ++index) {
    const float* first = from + 2 * Eigen::Index{ends(index, 0)};
    const float* second = from + 2 * Eigen::Index{ends(index, 1)};
    const float span_x = second[0] - first[0];
    const float span_y = second[1] - first[1];
    const float along = shares[index].real();
    const float across = shares[index].imag();
    to[2 * index] = first[0] + along * span_x - across * span_y;
    to[2 * index + 1] = first[1] + along * span_y + across * span_x;
  }
  return points;
}

Points in_frame(const Shape& shape, const Pose& pose) {
  return posed(shape, inverse(pose)).cast<std::complex<float>>();
}

Shape Path::in_view(Eigen::Index column) const {
  return posed(shapes.col(column).cast<Point>(), pose);
}

void Level::validate(Eigen::Index landmarks) const {
  layout.validate();
  require(mean.size() == landmarks && (mean.array() - mean.mean()).matrix().norm() > 1,
          "a level's mean shape does not match the model's");
  require_range<std::size_t>("the number of a level's steps", steps.size(), 1, 16);
  for (const Step& step : steps) {
    step.anchors.validate(landmarks);
    const Eigen::Index count = step.anchors.shares.size();
    require(step.regressor && (layout.tile == 0 || count == steps[0].anchors.shares.size()),
            "the steps of a level with tiles differ in their anchors");
    step.regressor->require_sizes(count, 2 * landmarks, 2 * landmarks);
  }
}

Path Level::run(const View& view, const Shape& start, Frame& frame) const {
  Path path{closest_pose(mean, start), Eigen::MatrixXcf(mean.size(), steps.size() + 1)};
  path.shapes.col(0) = in_frame(start, path.pose);
  frame.read(view, path.pose, layout, steps[0].anchors.on(path.shapes.col(0)));
  Eigen::Index column = 0;
  for (const Step& step : steps) {
    auto shape = path.shapes.col(column + 1);
    shape = path.shapes.col(column++);
    auto* coordinates = reinterpret_cast<float*>(shape.data());
    step.regressor->add(frame, step.anchors.on(shape), coordinates, coordinates);
  }
  return path;
}

}  // namespace shapefit::aligner
