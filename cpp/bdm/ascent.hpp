#pragma once

#include <Eigen/Core>
#include <functional>
#include <memory>

#include "bdm/score.hpp"

namespace shapefit::bdm {

// One score and the way to climb it.
//
// Along each of `directions` (columns), the score has a typical curvature and the prior has a
// curvature of `prior_weight`; both are diagonal in these directions. Dividing the gradient by
// their sum gives Newton's step for a typical image. The paper has unit directions, a curvature of
// 1 / lambda and no prior.
struct Stage {
  std::shared_ptr<const Score> score;
  Eigen::MatrixXf directions;
  Eigen::VectorXf curvatures;
  float prior_weight;
  float momentum;
  int iterations;   // at most
  float tolerance;  // tau
};

// A Gaussian on the shape parameters, whose variances are `width` * spreads^2.
struct Prior {
  Eigen::VectorXf mean;
  Eigen::VectorXf precision;  // 1 / spreads^2
  float width;
};

struct Summit {
  float score;
  int iterations;
};

using Observer = std::function<void(const Eigen::VectorXf& parameters)>;

// Algorithm 2: moves `parameters` up F(p) + prior_weight * log prior(p).
// Unless empty, `observe` is called after each step.
Summit climb(const Stage& stage, const HistogramView& histogram, const Prior& prior,
             Eigen::VectorXf& parameters, const Observer& observe);

}  // namespace shapefit::bdm
