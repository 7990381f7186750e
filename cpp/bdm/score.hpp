#pragma once

#include <Eigen/Core>
#include <vector>

#include "bdm/features.hpp"
#include "bdm/kernels.hpp"
#include "hog/integral_histogram.hpp"
#include "platform/buffer.hpp"

namespace shapefit::bdm {

// The strong classifier F(I; p) of Equation 8.
class Score {
 public:
  // `betas` has a row of cells^2 * bins values for each feature. Blocks are interpolated from a
  // lattice of `stride` histogram nodes, and each classifier counts `weight` times.
  Score(const Features& features, const RowMatrix& betas, const Eigen::VectorXf& thresholds,
        int stride, float weight, const HistogramOptions& options);

  [[nodiscard]] int parameter_count() const { return parameter_count_; }
  [[nodiscard]] const HistogramOptions& options() const { return options_; }

 private:
  friend class ScoreSurface;

  HistogramOptions options_;
  int parameter_count_;
  float weight_;
  std::vector<std::int32_t> cell_sizes_;
  Buffer<float> betas_;
  Buffer<float> thresholds_;
  Buffer<float> position_terms_;  // a row for 1 and for each parameter: all x, then all y
  ClassifierView classifiers_{};
};

// F as a function of p, on one histogram. Remembers the blocks that it has read.
class ScoreSurface {
 public:
  // The histogram has the score's options. Both must outlive the calls to evaluate().
  void reset(const Score& score, const HistogramView& histogram);

  float value(const Eigen::Ref<const Eigen::VectorXf>& parameters);

  // Returns F and writes dF/dp.
  float evaluate(const Eigen::VectorXf& parameters, Eigen::VectorXf& gradient);

 private:
  const Score* score_ = nullptr;
  HistogramView histogram_{};
  Buffer<std::int32_t> centres_;
  Buffer<float> projections_;
  Buffer<float> positions_;
  Buffer<float> slopes_;
  Eigen::VectorXf one_and_parameters_;
};

}  // namespace shapefit::bdm
