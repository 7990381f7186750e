#include "bdm/search.hpp"

#include <limits>
#include <mutex>
#include <utility>

#include "platform/buffer.hpp"
#include "platform/parallel.hpp"
#include "platform/require.hpp"

namespace shapefit::bdm {

Samples::Samples(Frames frames, Eigen::VectorXi frame_of_sample, RowMatrix parameters)
    : frames_(std::move(frames)),
      frame_of_sample_(std::move(frame_of_sample)),
      parameters_(std::move(parameters)) {
  const auto count = static_cast<int>(frame_of_sample_.size());
  require(count > 0 && parameters_.rows() == count && frame_of_sample_.minCoeff() >= 0 &&
              frame_of_sample_.maxCoeff() < static_cast<int>(frames_.size()),
          "each sample needs parameters and the number of a frame");
  for (const auto& frame : frames_) {
    require(frame && frame->options().bins == frames_[0]->options().bins &&
                frame->options().pitch == frames_[0]->options().pitch,
            "the frames must be histograms with the same bins and pitch");
    views_.push_back(frame->view());
  }
  options_ = frames_[0]->options();
  one_and_parameters_.setOnes(1 + parameters_.cols(), round_up(count, kMaxLanes));
  one_and_parameters_.bottomLeftCorner(parameters_.cols(), count) = parameters_.transpose();
}

Samples Samples::subset(const Eigen::VectorXi& indices) const {
  require((indices.array() >= 0 && indices.array() < static_cast<int>(parameters_.rows())).all(),
          "a sample's number is out of range");
  return {frames_, frame_of_sample_(indices), parameters_(indices, Eigen::all)};
}

Rows Samples::blocks(const Features& features, int index) const {
  thread_local Buffer<float> corners[2];
  thread_local Buffer<float> values;
  const auto& kernel = kernels<AlgebraKernels>();
  const Rows terms = rows_of(one_and_parameters_);
  for (int axis = 0; axis < 2; ++axis) {
    kernel.combine_rows(terms, features.corner_terms(index, axis, options_.pitch).data(),
                        corners[axis].reserve(terms.columns));
  }
  const auto count = static_cast<int>(frame_of_sample_.size());
  const int length = block_length(features.cells, options_.bins);
  kernels<HogKernels>().gather_blocks(views_.data(), frame_of_sample_.data(),
                                      features.block(index, options_.pitch), corners[0].data(),
                                      corners[1].data(), count,
                                      values.reserve(static_cast<std::size_t>(count) * length));
  return {values.data(), count, length};
}

std::pair<Eigen::VectorXf, Samples::Winner> Samples::search(const Features& features,
                                                            const Classes& classes,
                                                            const LearnerOptions& options,
                                                            int threads) const {
  features.validate(one_and_parameters_.rows() - 1, options_.pitch);
  require(classes.weights.size() == frame_of_sample_.size(), "each sample needs one label");
  const int cells = features.cells * features.cells;
  Eigen::VectorXf errors(features.count());
  Winner best{0, {{}, 0, std::numeric_limits<float>::infinity()}};
  std::mutex best_mutex;
  parallel_for(features.count(), threads, [&](int index) {
    WeakClassifier classifier =
        learn(blocks(features, index), cells * options_.bins, classes, options);
    errors[index] = classifier.error;
    const std::scoped_lock lock(best_mutex);
    if (std::pair(classifier.error, index) < std::pair(best.classifier.error, best.feature)) {
      best = {index, std::move(classifier)};
    }
  });
  Eigen::VectorXf& beta = best.classifier.beta;
  beta = beta.reshaped(Eigen::AutoSize, cells).topRows(options_.bins).reshaped().eval();
  return {std::move(errors), std::move(best)};
}

RowMatrix Samples::project(const Features& features, const RowMatrix& betas, int threads) const {
  features.validate(one_and_parameters_.rows() - 1, options_.pitch);
  const int cells = features.cells * features.cells;
  require(betas.rows() == features.count() && betas.cols() == Eigen::Index{cells} * options_.bins,
          "the projections do not match the features");
  RowMatrix projections(features.count(), frame_of_sample_.size());
  parallel_for(features.count(), threads, [&](int index) {
    Eigen::MatrixXf padded = Eigen::MatrixXf::Zero(views_[0].slots, cells);
    padded.topRows(options_.bins) = betas.row(index).reshaped(options_.bins, cells);
    kernels<AlgebraKernels>().dot_rows(blocks(features, index), padded.data(),
                                       projections.row(index).data());
  });
  return projections;
}

}  // namespace shapefit::bdm
