// How likely a fit is to be right, from a BDM score, how calmly the steps ended and what they saw.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "aligner/level.hpp"
#include "aligner/weights.hpp"

namespace shapefit::aligner {

// Signs of a failure: the last moves of a level, the distance from the mean shape, and novelty.
constexpr int kMoves = 3;
constexpr int kSigns = kMoves + 2;

struct Evidence {
  float score = 0;
  // For each landmark, the square roots of those distances in the frame, and its novelty.
  Eigen::Matrix<float, Eigen::Dynamic, kSigns> signs;

  // 1, the score, its positive part, and the mean of each sign.
  using Summary = Eigen::Matrix<float, 3 + kSigns, 1>;
  [[nodiscard]] Summary summary() const;
};

// How the last step's anchors usually look. A block's novelty is its squared distance from its
// mean, over its variance.
class Looks {
 public:
  Looks(const RowMatrix& means, Eigen::ArrayXf variances, Eigen::VectorXi anchor_of_landmark);

  void validate(Eigen::Index anchors, Eigen::Index landmarks) const;

  // For each landmark, that of its anchor's block.
  void novelty(RootBlocks blocks, Eigen::Ref<Eigen::VectorXf> result) const;

 private:
  Templates means_;
  Eigen::ArrayXf squares_;  // of the means
  Eigen::ArrayXf variances_;
  Eigen::VectorXi anchor_of_landmark_;
};

// The weak classifiers that have one size of cell, each at an anchor.
struct Classifiers {
  int cell;
  Anchors anchors;
  Templates betas;
  Eigen::ArrayXf thresholds;
};

// Each probability is a logistic function of the evidence.
struct Judge {
  std::vector<Classifiers> score;  // empty while the steps are being trained
  Looks looks;
  Evidence::Summary presence_weights;
  Evidence::Summary fit_weights;
  Evidence::Summary point_weights;
  Eigen::Matrix<float, kSigns, 1> sign_weights;
  Eigen::VectorXf point_biases;

  void validate(const Level& level) const;

  [[nodiscard]] float score_of(Frame& frame, const PointsView& shape) const;

  // Takes the frame as the level has left it.
  [[nodiscard]] Evidence examine(const Level& level, Frame& frame, const Path& path) const;

  // That the shape lies on an object at all; that it is within the tolerance; that each point is.
  [[nodiscard]] float presence(const Evidence& evidence) const;
  [[nodiscard]] float confidence(const Evidence& evidence) const;
  [[nodiscard]] Eigen::VectorXf point_confidence(const Evidence& evidence) const;
};

}  // namespace shapefit::aligner
