#pragma once

#include <Eigen/Core>

#include "algebra/kernels.hpp"

namespace shapefit::bdm {

struct LearnerOptions {
  float ridge;      // added to the LDA's scatter, as a multiple of its mean variance
  float max_slope;  // of the arctangent, per standard deviation of the projections
};

// Weighted samples of two classes.
struct Classes {
  Classes(const Eigen::VectorXf& labels, const Eigen::VectorXf& sample_weights);

  Eigen::VectorXf weights;   // they sum to 1
  Eigen::VectorXf positive;  // the weights, with 0 for a negative sample
  Eigen::VectorXf negative;
};

// Equation 5: f = (2 / pi) atan(beta . h - t).
struct WeakClassifier {
  Eigen::VectorXf beta;
  float threshold;
  float error;  // sum_i w_i (y_i - f_i)^2
};

// Fits a weak classifier to one block a sample. Only `used` of the columns are not padding.
WeakClassifier learn(const Rows& blocks, int used, const Classes& classes,
                     const LearnerOptions& options);

}  // namespace shapefit::bdm
