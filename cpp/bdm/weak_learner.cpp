#include "bdm/weak_learner.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "algebra/matrix.hpp"
#include "platform/require.hpp"

namespace shapefit::bdm {
namespace {

constexpr float kTwoOverPi = 0.63661977F;

// Weighted LDA: beta = (S_within + ridge)^-1 (mean_positive - mean_negative).
Eigen::VectorXf discriminant(const Rows& blocks, int used, const Classes& classes, float ridge) {
  const auto& kernel = kernels<AlgebraKernels>();
  RowMatrix scatter = RowMatrix::Zero(blocks.columns, blocks.columns);
  kernel.add_gram(blocks, classes.weights.data(), scatter.data());
  const auto take_out_mean = [&](const Eigen::VectorXf& weights) {
    Eigen::VectorXf total(blocks.columns);
    kernel.combine_rows(blocks, weights.data(), total.data());
    Eigen::VectorXf mean = total / weights.sum();
    scatter.noalias() -= total * mean.transpose();
    return mean;
  };
  Eigen::VectorXf difference = take_out_mean(classes.positive);
  difference -= take_out_mean(classes.negative);
  scatter.diagonal().array() += ridge * scatter.trace() / static_cast<float>(used) + 1e-5F;
  return Eigen::LLT<Eigen::Ref<RowMatrix>>(scatter).solve(difference);
}

// The error depends on the projections alone, so it is searched on their histogram: kLevels levels
// that span kSpan standard deviations each way, at a cost that is free of the number of samples.
constexpr int kLevels = 192;
constexpr float kSpan = 4;
constexpr float kLevelsPerDeviation = kLevels / (2 * kSpan);
constexpr int kSlopes = 20;
using Levels = Eigen::Array<float, kLevels, 1>;

// From 1/16 to 45 per standard deviation.
float slope_of(int index) { return std::exp2(0.5F * static_cast<float>(index) - 4); }

// f at each level, for a slope and a threshold at level `threshold`.
auto responses(int slope, int threshold) {
  static const Eigen::ArrayXXf table = [] {
    const auto distances = Eigen::ArrayXf::LinSpaced(2 * kLevels + 1, -2 * kSpan, 2 * kSpan);
    Eigen::ArrayXXf values(distances.size(), kSlopes);
    for (int index = 0; index < kSlopes; ++index) {
      values.col(index) = kTwoOverPi * (slope_of(index) * distances).atan();
    }
    return values;
  }();
  return table.col(slope).segment<kLevels>(kLevels - threshold);
}

struct Arctangent {
  float slope;
  float threshold;  // in standard deviations from the mean
  float error;
};

// LDA leaves beta's length open, and the paper is silent on it, so the slope is searched as well
// as the threshold. The threshold is found by binary search, as in section 2.2.3.
Arctangent fit_arctangent(const Levels& positive, const Levels& negative, float max_slope) {
  const Levels both = positive + negative;
  const Levels twice_balance = 2 * (positive - negative);
  // sum w (y - f)^2 = 1 + sum f (w f - 2 w y), as y^2 = 1.
  const auto error_at = [&](int slope, int threshold) {
    const auto f = responses(slope, threshold);
    return 1 + (f * (both * f - twice_balance)).sum();
  };
  Arctangent best{0, 0, 1};
  for (int slope = 0; slope < kSlopes && slope_of(slope) <= max_slope; ++slope) {
    int low = 0;
    int high = kLevels - 1;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (error_at(slope, middle + 1) < error_at(slope, middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    const float error = error_at(slope, low);
    if (error >= best.error) break;
    best = {slope_of(slope), static_cast<float>(low) / kLevelsPerDeviation - kSpan, error};
  }
  return best;
}

}  // namespace

Classes::Classes(const Eigen::VectorXf& labels, const Eigen::VectorXf& sample_weights) {
  require(labels.size() == sample_weights.size() && (sample_weights.array() >= 0).all() &&
              sample_weights.allFinite(),
          "each sample needs a label and a finite weight of 0 or more");
  weights = sample_weights / sample_weights.sum();
  positive = (labels.array() > 0).select(weights, 0);
  negative = weights - positive;
  require(positive.sum() > 0 && negative.sum() > 0, "both classes need some weight");
}

WeakClassifier learn(const Rows& blocks, int used, const Classes& classes,
                     const LearnerOptions& options) {
  const Eigen::VectorXf direction = discriminant(blocks, used, classes, options.ridge);
  Eigen::VectorXf projections(blocks.count);
  kernels<AlgebraKernels>().dot_rows(blocks, direction.data(), projections.data());
  const float mean = projections.dot(classes.weights);
  projections.array() -= mean;
  const float deviation = std::sqrt(projections.cwiseAbs2().dot(classes.weights));
  const bool varies = deviation > 1e-5F * direction.norm();
  if (!varies) return {Eigen::VectorXf::Zero(blocks.columns), 0, 1};

  Levels positive = Levels::Zero();
  Levels negative = Levels::Zero();
  const Eigen::ArrayXi levels =
      (projections.array() * (kLevelsPerDeviation / deviation) + 0.5F * (kLevels + 1))
          .max(0)
          .min(kLevels - 1)
          .cast<int>();
  for (int sample = 0; sample < blocks.count; ++sample) {
    positive[levels[sample]] += classes.positive[sample];
    negative[levels[sample]] += classes.negative[sample];
  }
  const Arctangent best = fit_arctangent(positive, negative, options.max_slope);
  return {direction * (best.slope / deviation), best.slope * (mean / deviation + best.threshold),
          best.error};
}

}  // namespace shapefit::bdm
