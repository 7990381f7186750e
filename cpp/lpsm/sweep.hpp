#pragma once

#include <Eigen/Core>

#include "algebra/matrix.hpp"
#include "hog/integral_histogram.hpp"
#include "image/image_view.hpp"
#include "shape/placement.hpp"

namespace shapefit::lpsm {

// The first pass: slides a few distinctive landmarks, in their mean arrangement, over a frame.
// Each may move by one step of the lattice.
class Sweep {
 public:
  // A landmark's cost is weights . h + bias, on a block of `cell_size`. `offsets` are from the
  // shape's centre, in pixels. `step` is the lattice's spacing, and `stiffness` the cost of a move.
  Sweep(const HistogramOptions& options, int cell_size, const RowMatrix& weights,
        const Eigen::VectorXf& biases, const Eigen::MatrixX2f& offsets, int step, float stiffness);

  struct Result {
    float cost;    // the landmarks' mean; infinite if the frame is blank
    Point centre;  // in the image
  };

  // The cheapest place in the frame. Landmarks outside the image cost 0.
  [[nodiscard]] Result run(const ImageView& image, const Pose& image_from_frame, int width,
                           int height) const;

 private:
  HistogramOptions options_;
  int cell_size_;
  RowMatrix weights_;  // a column for each landmark
  Eigen::RowVectorXf biases_;
  Eigen::MatrixX2i offsets_;  // in steps
  int step_;
  float stiffness_;
};

}  // namespace shapefit::lpsm
