#include "bdm/ascent.hpp"

namespace shapefit::bdm {

Summit climb(const Stage& stage, const HistogramView& histogram, const Prior& prior,
             Eigen::VectorXf& parameters, const Observer& observe) {
  thread_local ScoreSurface surface;
  thread_local Eigen::VectorXf gradient;
  thread_local Eigen::VectorXf change;
  thread_local Eigen::VectorXf steps;
  const float pull = stage.prior_weight / prior.width;
  surface.reset(*stage.score, histogram);
  change.setZero(parameters.size());
  int iterations = 0;
  while (iterations < stage.iterations) {
    surface.evaluate(parameters, gradient);
    gradient -= pull * prior.precision.cwiseProduct(parameters - prior.mean);
    steps.noalias() = stage.directions.transpose() * gradient;
    steps.array() /= stage.curvatures.array() + pull;
    // Equation 14: p = p + lambda dF/dp.
    change *= stage.momentum;
    change.noalias() += stage.directions * steps;
    parameters += change;
    ++iterations;
    if (observe) observe(parameters);
    // The bases s_i are orthonormal, so |sum_i dp_i s_i| = |dp|.
    if (change.norm() <= stage.tolerance) break;
  }
  return {surface.evaluate(parameters, gradient), iterations};
}

}  // namespace shapefit::bdm
