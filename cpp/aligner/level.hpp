// The learned steps that share one frame.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "aligner/frame.hpp"
#include "aligner/regressor.hpp"

namespace shapefit::aligner {

struct Step {
  Anchors anchors;
  std::shared_ptr<const Regressor> regressor;  // its inputs are the shape, and its outputs the move
};

// A level's pass over one image.
struct Path {
  Pose pose;                // takes the frame to the view
  Eigen::MatrixXcf shapes;  // in the frame; a column for the start, and one after each step

  [[nodiscard]] Shape in_view(Eigen::Index column) const;
  [[nodiscard]] Shape end() const { return in_view(shapes.cols() - 1); }
};

struct Level {
  Layout layout;
  Shape mean;  // in the frame
  std::vector<Step> steps;

  void validate(Eigen::Index landmarks) const;

  // Reads the frame in which `start` has the mean's pose, and takes the steps.
  [[nodiscard]] Path run(const View& view, const Shape& start, Frame& frame) const;
};

// The shape in the frame that `pose` takes to it.
Points in_frame(const Shape& shape, const Pose& pose);

}  // namespace shapefit::aligner
