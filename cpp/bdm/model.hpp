#pragma once

#include <Eigen/Core>
#include <vector>

#include "bdm/ascent.hpp"
#include "hog/integral_histogram.hpp"
#include "image/image_view.hpp"
#include "shape/fit.hpp"
#include "shape/placement.hpp"

namespace shapefit::bdm {

// Fits in a frame: the object's region, resampled so that the start has the mean shape's pose.
class Model {
 public:
  struct Parts {
    int frame_width;
    int frame_height;
    Shape mean;               // s_0, in the frame
    Eigen::MatrixXd bases;    // s_i as orthonormal columns (x_1, y_1, ...), the similarities first
    Eigen::VectorXf spreads;  // of the true parameters in a frame
    std::vector<BoxPlacement> placements;
    std::vector<Stage> stages;  // from coarse to fine; the last holds the model's score
  };

  explicit Model(Parts parts);

  [[nodiscard]] Fit fit(const ImageView& image, const Shape& start, bool trace) const;
  [[nodiscard]] Fit fit(const ImageView& image, const Box& box, bool trace) const;

  // F and dF/dp at p + each row of `offsets`, in the frame of `shape`, whose parameters are p.
  [[nodiscard]] std::pair<Eigen::VectorXf, RowMatrix> evaluate(const ImageView& image,
                                                               const Shape& shape,
                                                               const RowMatrix& offsets) const;

  [[nodiscard]] Eigen::Index landmark_count() const { return parts_.mean.size(); }

 private:
  [[nodiscard]] const HistogramView& read_frame(const ImageView& image, const Pose& pose) const;
  [[nodiscard]] Eigen::VectorXf parameters_of(const Shape& shape, const Pose& pose) const;
  [[nodiscard]] Shape shape_of(const Eigen::VectorXf& parameters, const Pose& pose) const;
  void weigh_start(const Eigen::VectorXf& start, const Eigen::VectorXf& parameters,
                   Prior& prior) const;

  // The parameters of a `trusted` start are evidence of the true shape, not just a place to begin.
  // Also returns the sum of all stages' scores.
  [[nodiscard]] std::pair<Fit, float> fit_in_frame(const ImageView& image, const Pose& pose,
                                                   Eigen::VectorXf parameters, bool trusted,
                                                   bool trace) const;

  Parts parts_;
};

}  // namespace shapefit::bdm
