#include "aligner/judge.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

float logistic(float value) { return 1 / (1 + std::exp(-value)); }

}  // namespace

Looks::Looks(const RowMatrix& means, Eigen::ArrayXf variances, Eigen::VectorXi anchor_of_landmark)
    : means_(means),
      squares_(means.rowwise().squaredNorm()),
      variances_(std::move(variances)),
      anchor_of_landmark_(std::move(anchor_of_landmark)) {}

void Looks::validate(Eigen::Index anchors, Eigen::Index landmarks) const {
  require(means_.count() == anchors && variances_.size() == anchors && variances_.minCoeff() > 0 &&
              anchor_of_landmark_.size() == landmarks && anchor_of_landmark_.minCoeff() >= 0 &&
              anchor_of_landmark_.maxCoeff() < anchors,
          "the usual looks do not match the last step's anchors");
}

void Looks::novelty(RootBlocks blocks, Eigen::Ref<Eigen::VectorXf> result) const {
  PerAnchor products(means_.count());
  PerAnchor squares(means_.count());
  means_.match(blocks, products);
  kernels<AlignerKernels>().match(blocks, blocks, static_cast<int>(squares.size()), squares.data());
  squares = (squares / (kRootUnit * kRootUnit) - 2 * products + squares_) / variances_;
  for (Eigen::Index at = 0; at < result.size(); ++at) result[at] = squares[anchor_of_landmark_[at]];
}

Evidence::Summary Evidence::summary() const {
  Summary result;
  result << 1, score, std::max(score, 0.0F), signs.colwise().mean().transpose();
  return result;
}

void Judge::validate(const Level& level) const {
  require(level.layout.tile == 0 && level.steps.size() >= kMoves &&
              point_biases.size() == level.mean.size(),
          "the judge does not match its level");
  looks.validate(level.steps.back().anchors.count(), level.mean.size());
  for (const Classifiers& some : score) {
    level.layout.validate_cell(some.cell);
    some.anchors.validate(level.mean.size());
    require(some.betas.count() == some.anchors.count() &&
                some.thresholds.size() == some.anchors.count(),
            "the judge's score does not match its anchors");
  }
}

// Equations 5 and 8 of the BDM paper, as a mean: F = (2 / pi) mean_m atan(beta_m . h_m - t_m).
float Judge::score_of(Frame& frame, const PointsView& shape) const {
  constexpr float kTwoOverPi = 0.63661977F;
  float total = 0;
  int count = 0;
  for (const Classifiers& some : score) {
    PerAnchor products(some.anchors.count());
    some.betas.match(frame.blocks(some.cell, some.anchors.on(shape)), products);
    total += (products - some.thresholds).atan().sum();
    count += some.anchors.count();
  }
  return kTwoOverPi * total / static_cast<float>(std::max(count, 1));
}

Evidence Judge::examine(const Level& level, Frame& frame, const Path& path) const {
  const Eigen::Index last = path.shapes.cols() - 1;
  const auto shape = path.shapes.col(last);
  Evidence evidence{0, {shape.size(), int{kSigns}}};
  looks.novelty(frame.last_blocks(), evidence.signs.col(kSigns - 1));
  evidence.score = score_of(frame, shape);
  for (int move = 0; move < kMoves; ++move) {
    evidence.signs.col(move) = (shape - path.shapes.col(last - 1 - move)).cwiseAbs2();
  }
  evidence.signs.col(kMoves) = (shape - level.mean.cast<std::complex<float>>()).cwiseAbs2();
  auto distances = evidence.signs.leftCols(kMoves + 1);
  distances = distances.cwiseSqrt().cwiseSqrt();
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
