#pragma once

#include <Eigen/Core>
#include <memory>
#include <utility>
#include <vector>

#include "bdm/features.hpp"
#include "bdm/weak_learner.hpp"
#include "hog/integral_histogram.hpp"

namespace shapefit::bdm {

using Frames = std::vector<std::shared_ptr<const IntegralHistogram>>;

// Training shapes, each laid on the histogram of one frame.
class Samples {
 public:
  // `parameters` has a row p for each sample.
  Samples(Frames frames, Eigen::VectorXi frame_of_sample, RowMatrix parameters);

  [[nodiscard]] Samples subset(const Eigen::VectorXi& indices) const;

  struct Winner {
    int feature;
    WeakClassifier classifier;  // its beta has cells^2 * bins values
  };

  // Step (a) of Algorithm 1: fits a weak classifier to every feature. Returns each one's error,
  // and the best. Ties go to the first, so the result is the same at any thread count.
  [[nodiscard]] std::pair<Eigen::VectorXf, Winner> search(const Features& features,
                                                          const Classes& classes,
                                                          const LearnerOptions& options,
                                                          int threads) const;

  // beta . h for each feature (a row) and each sample (a column).
  [[nodiscard]] RowMatrix project(const Features& features, const RowMatrix& betas,
                                  int threads) const;

 private:
  // The blocks of one feature on every sample, valid until this thread's next call.
  [[nodiscard]] Rows blocks(const Features& features, int index) const;

  HistogramOptions options_;
  Frames frames_;
  std::vector<HistogramView> views_;
  Eigen::VectorXi frame_of_sample_;
  RowMatrix parameters_;
  RowMatrix one_and_parameters_;  // a column for each sample, padded
};

}  // namespace shapefit::bdm
