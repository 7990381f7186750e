#include "aligner/regressor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

// The upper half of the float that is nearest to `value`, among those with this lower half.
std::uint32_t upper_half(float value, std::uint32_t lower = 0) {
  constexpr std::uint32_t kSign = 0x80000000U;
  constexpr std::uint32_t kTiny = 0x20000000U;  // 1e-19; subnormal products would be slow
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return ((bits & kSign) | (std::max(bits & ~kSign, kTiny) - lower + 0x8000U)) >> 16U;
}

int channels_of(const RowMatrix& directions, int points) {
  require_range("the number of anchors", points, 1, kMaxAnchors);
  require(directions.cols() == kRootBlockLength && directions.rows() > 0 &&
              directions.rows() % (Eigen::Index{points} * kChannelGroup) == 0,
          "a step's directions do not match its anchors");
  return static_cast<int>(directions.rows()) / points;
}

}  // namespace

PackedMatrix::PackedMatrix(const RowMatrix& matrix)
    : count_(static_cast<int>(matrix.rows())),
      words_per_row_(round_up(static_cast<int>(matrix.cols()), 16) / 2) {
  using Words = Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Eigen::Map<Words> words(words_.reserve(static_cast<std::size_t>(count_) * words_per_row_), count_,
                          words_per_row_);
  for (int row = 0; row < count_; ++row) {
    const auto weight = [&](int at) { return at < matrix.cols() ? matrix(row, at) : 0; };
    for (int at = 0; at < words_per_row_; ++at) {
      const std::uint32_t second = upper_half(weight(at + words_per_row_));
      words(row, at) = upper_half(weight(at), second) << 16U | second;
    }
  }
}

Regressor::Regressor(int cell, int points, const RowMatrix& directions, Eigen::VectorXf centres,
                     const RowMatrix& gather, const RowMatrix& scatter, Eigen::VectorXf biases)
    : cell_(cell),
      points_(points),
      channels_(channels_of(directions, points)),
      directions_(
          directions.reshaped<Eigen::RowMajor>(directions.rows() / 2, 2 * kRootBlockLength)),
      centres_(std::move(centres)),
      gather_(gather),
      scatter_(scatter),
      biases_(std::move(biases)) {
  validate_cell(cell);
  require(gather.rows() == centres_.size() && gather.cols() == scatter.rows() &&
              scatter.cols() == biases_.size(),
          "the factors of a step do not match");
}

void Regressor::require_sizes(Eigen::Index points, Eigen::Index inputs,
                              Eigen::Index outputs) const {
  require(points == points_ && centres_.size() == points * channels_ + inputs &&
              biases_.size() == outputs,
          "a step does not match its anchors and the model's landmarks");
}

void Regressor::add(Frame& frame, const PointsView& points, const float* inputs,
                    float* outputs) const {
  thread_local Buffer<float> scratch;
  const Eigen::Index rank = 2 * Eigen::Index{gather_.rows().words};
  const Eigen::Index padded_outputs = 2 * Eigen::Index{scatter_.rows().words};
  float* gathered = scratch.reserve(rank + padded_outputs + centres_.size());
  float* scattered = gathered + rank;
  Eigen::Map<Eigen::VectorXf> features(scattered + padded_outputs, centres_.size());

  const auto& kernel = kernels<AlignerKernels>();
  const float* blocks = frame.keep_blocks(cell_, points);
  kernel.project(blocks, points_, channels_, directions_.rows().data, features.data());
  const Eigen::Index projected = Eigen::Index{points_} * channels_;
  std::copy_n(inputs, features.size() - projected, features.data() + projected);
  features -= centres_;
  kernel.combine_rows(gather_.rows(), features.data(), gathered);
  kernel.combine_rows(scatter_.rows(), gathered, scattered);
  Eigen::Map<Eigen::VectorXf>(outputs, biases_.size()) +=
      Eigen::Map<Eigen::VectorXf>(scattered, biases_.size()) + biases_;
}

}  // namespace shapefit::aligner
