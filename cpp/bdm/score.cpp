#include "bdm/score.hpp"

#include <algorithm>

#include "platform/require.hpp"

namespace shapefit::bdm {

Score::Score(const Features& features, const RowMatrix& betas, const Eigen::VectorXf& thresholds,
             int stride, float weight, const HistogramOptions& options)
    : options_(options),
      parameter_count_(static_cast<int>(features.jacobian.cols())),
      weight_(weight) {
  validate(options);
  features.validate(parameter_count_, options.pitch);
  require_range("stride", stride, 1, 64);
  const int count = features.count();
  const int cells = features.cells * features.cells;
  require(betas.rows() == count && thresholds.size() == count &&
              betas.cols() == static_cast<Eigen::Index>(cells) * options.bins,
          "the classifiers' projections and thresholds do not match their features");

  const Eigen::Index padded = round_up(count, kMaxLanes);
  const Eigen::Index slots = round_up(options.bins, 8);
  const auto zeros = [](Buffer<float>& buffer, Eigen::Index rows, Eigen::Index columns) {
    return Eigen::Map<RowMatrix>(buffer.reserve(rows * columns), rows, columns).setZero();
  };
  zeros(thresholds_, 1, padded).leftCols(count) = thresholds.transpose();
  const Eigen::Index all_cells = betas.rows() * cells;
  zeros(betas_, all_cells, slots).leftCols(options.bins) =
      Eigen::Map<const RowMatrix>(betas.data(), all_cells, options.bins);
  cell_sizes_.resize(2 * padded);
  auto terms = zeros(position_terms_, 1 + parameter_count_, 2 * padded);
  for (int index = 0; index < count; ++index) {
    for (int axis = 0; axis < 2; ++axis) {
      cell_sizes_[axis * padded + index] = features.cell_sizes(index, axis) / options.pitch;
      terms.col(axis * padded + index) =
          features.corner_terms(index, axis, options.pitch) / static_cast<float>(stride);
    }
  }
  classifiers_ = {
      count,         static_cast<int>(padded), stride, features.cells, cell_sizes_.data(),
      betas_.data(), thresholds_.data()};
}

void ScoreSurface::reset(const Score& score, const HistogramView& histogram) {
  score_ = &score;
  histogram_ = histogram;
  const std::size_t padded = score.classifiers_.padded;
  std::fill_n(centres_.reserve(2 * padded), 2 * padded, kNoCentre);
  std::fill_n(projections_.reserve(9 * padded), 9 * padded, 0.0F);
  positions_.reserve(2 * padded);
  slopes_.reserve(2 * padded);
  one_and_parameters_.setOnes(1 + score.parameter_count_);
}

float ScoreSurface::value(const Eigen::Ref<const Eigen::VectorXf>& parameters) {
  const int count = score_->parameter_count_;
  one_and_parameters_.tail(count) = parameters;
  kernels<AlgebraKernels>().combine_rows(
      {score_->position_terms_.data(), 1 + count, 2 * score_->classifiers_.padded},
      one_and_parameters_.data(), positions_.data());
  return score_->weight_ *
         kernels<BdmKernels>().classify(histogram_, score_->classifiers_, positions_.data(),
                                        {centres_.data(), projections_.data()}, slopes_.data());
}

float ScoreSurface::evaluate(const Eigen::VectorXf& parameters, Eigen::VectorXf& gradient) {
  const int count = score_->parameter_count_;
  const int columns = 2 * score_->classifiers_.padded;
  const float result = value(parameters);
  // Equation 10: dF/dp = sum_m dF/dx_m dx_m/dp + dF/dy_m dy_m/dp.
  gradient.resize(count);
  kernels<AlgebraKernels>().dot_rows({score_->position_terms_.data() + columns, count, columns},
                                     slopes_.data(), gradient.data());
  gradient *= score_->weight_;
  return result;
}

}  // namespace shapefit::bdm
