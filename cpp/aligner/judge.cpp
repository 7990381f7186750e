#include "aligner/judge.hpp"

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

float logistic(float value) { return 1 / (1 + std::exp(-value)); }

}  // namespace

Evidence::Summary Evidence::summary() const {
  Summary result;
  result << 1, score, std::max(score, 0.0F), signs.colwise().mean().transpose();
  return result;
}

void Judge::validate(const Level& level) const {
  require(level.layout.tile == 0 && level.steps.size() >= kMoves &&
              point_biases.size() == level.mean.size(),
          "the judge does not match its level");
  const Eigen::Index count = level.steps.back().anchors.shares.size();
  const Eigen::VectorXi& nearest = looks.anchor_of_landmark;
  require(looks.means.rows() == count && looks.variances.size() == count &&
              looks.variances.minCoeff() > 0 && nearest.size() == level.mean.size() &&
              nearest.minCoeff() >= 0 && nearest.maxCoeff() < count,
          "the usual looks do not match the last step's anchors");
  if (!score) return;
  anchors.validate(level.mean.size());
  require(score->parameter_count() == 2 * anchors.shares.size() &&
              score->options().bins == kHistogram.bins,
          "the judge's score does not match its anchors");
}

float Judge::score_of(const Frame& frame, const PointsView& shape) const {
  if (!score) return 0;
  thread_local bdm::ScoreSurface surface;
  const PointsView points = anchors.on(shape);
  surface.reset(*score, frame.histogram().view());
  return surface.value(
      Eigen::VectorXf::Map(reinterpret_cast<const float*>(points.data()), 2 * points.size()));
}

Evidence Judge::examine(const Level& level, const Frame& frame, const Path& path) const {
  const Eigen::Index last = path.shapes.cols() - 1;
  const auto shape = path.shapes.col(last);
  Evidence evidence{score_of(frame, shape), {shape.size(), int{kSigns}}};
  for (int move = 0; move < kMoves; ++move) {
    evidence.signs.col(move) = (shape - path.shapes.col(last - 1 - move)).cwiseAbs2();
  }
  evidence.signs.col(kMoves) = (shape - level.mean.cast<std::complex<float>>()).cwiseAbs2();
  auto distances = evidence.signs.leftCols(kMoves + 1);
  distances = distances.cwiseSqrt().cwiseSqrt();
  const auto blocks =
      decltype(looks.means)::Map(frame.kept_blocks(), looks.means.rows(), kRootBlockLength);
  const Eigen::VectorXf novelty =
      (blocks - looks.means).rowwise().squaredNorm().cwiseQuotient(looks.variances);
  evidence.signs.col(kSigns - 1) = novelty(looks.anchor_of_landmark);
  return evidence;
}

float Judge::presence(const Evidence& evidence) const {
  return logistic(presence_weights.dot(evidence.summary()));
}

float Judge::confidence(const Evidence& evidence) const {
  return logistic(fit_weights.dot(evidence.summary()));
}

Eigen::VectorXf Judge::point_confidence(const Evidence& evidence) const {
  const float shared = point_weights.dot(evidence.summary());
  return ((evidence.signs.lazyProduct(sign_weights) + point_biases).array() + shared).logistic();
}

}  // namespace shapefit::aligner
