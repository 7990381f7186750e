#include "aligner/level.hpp"

#include "platform/require.hpp"

namespace shapefit::aligner {

Points in_frame(const Shape& shape, const Pose& pose) {
  return posed(shape, inverse(pose)).cast<std::complex<float>>();
}

Shape Path::in_view(Eigen::Index column) const { return posed(shapes.col(column), pose); }

void Level::validate(Eigen::Index landmarks) const {
  layout.validate();
  require(mean.size() == landmarks && (mean.array() - mean.mean()).matrix().norm() > 1,
          "a level's mean shape does not match the model's");
  require_range<std::size_t>("the number of a level's steps", steps.size(), 1, 16);
  for (const Step& step : steps) {
    step.anchors.validate(landmarks);
    const Eigen::Index count = step.anchors.count();
    require(step.regressor && (layout.tile == 0 || count == steps[0].anchors.count()),
            "the steps of a level with tiles differ in their anchors");
    step.regressor->validate(layout, count, 2 * landmarks, 2 * landmarks);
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
