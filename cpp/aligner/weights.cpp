#include "aligner/weights.hpp"

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

constexpr float kLargestWeight = 127 * 256;
constexpr float kLeastScale = 1e-12F;  // subnormal products would be slow

// For weights from -1 to 1. The upper one is rounded with the lower one's bits in place.
WeightPair pack(float upper, float lower) {
  const auto nearest = [](float value) { return static_cast<int>(value + 128.5F) - 128; };
  const int low = static_cast<std::uint8_t>(nearest(127 * lower));
  return static_cast<WeightPair>(256 * nearest(127 * upper - static_cast<float>(low) / 256) + low);
}

// Divides each row by its largest size, and returns those.
template <class Rows>
Eigen::VectorXf take_out_scales(Rows&& rows) {
  require(rows.size() > 0 && rows.allFinite(), "the weights are missing, or not finite");
  Eigen::VectorXf scales = rows.cwiseAbs().rowwise().maxCoeff().cwiseMax(kLeastScale);
  rows.array().colwise() /= scales.array();
  return scales;
}

Eigen::VectorXf padded(const Eigen::VectorXf& values, int multiple) {
  Eigen::VectorXf result =
      Eigen::VectorXf::Zero(round_up(static_cast<int>(values.size()), multiple));
  result.head(values.size()) = values;
  return result;
}

}  // namespace

PackedMatrix::PackedMatrix(const RowMatrix& matrix, const Eigen::VectorXf& centres)
    : count_(static_cast<int>(matrix.rows())), centres_(padded(centres, 2 * kMaxLanes)) {
  require(centres.size() == count_, "the centres of a step do not match its weights");
  const int columns = round_up(static_cast<int>(matrix.cols()), 16);
  RowMatrix weights = RowMatrix::Zero(round_up(count_, 2), columns);
  auto given = weights.topLeftCorner(count_, matrix.cols());
  given = matrix;
  column_scales_ = padded(take_out_scales(given.transpose()) / kLargestWeight, 16);
  row_scales_ = padded(take_out_scales(given), 2 * kMaxLanes);
  // By Cauchy and Schwarz. Rounding adds at most 256 to a weight, and 1/2 to an input.
  const float root = std::sqrt(static_cast<float>(count_));
  const float longest = kLargestWeight * weights.colwise().norm().maxCoeff() + 256 * root;
  input_length_ = std::min<float>(INT16_MAX - 1, 2.1e9F / longest - root / 2);
  require(input_length_ >= root, "a step has too many inputs");

  WeightPair* pairs = pairs_.reserve(weights.size() / 2);
  for (int row = 0; row < count_; row += 2) {
    for (int column = 0; column < columns / 2; ++column) {
      for (const int line : {row, row + 1}) {
        *pairs++ = pack(weights(line, column), weights(line, column + columns / 2));
      }
    }
  }
}

void PackedMatrix::apply(float* inputs, float* outputs) const {
  std::fill(inputs + count_, inputs + padded_inputs(), 0.0F);
  kernels<AlignerKernels>().multiply(inputs, centres_.data(),
                                     {pairs_.data(), row_scales_.data(), column_scales_.data(),
                                      count_, padded_outputs(), input_length_},
                                     outputs);
}

Directions::Directions(const RowMatrix& directions, int blocks) : blocks_(blocks) {
  require(blocks > 0 && directions.cols() == kRootBlockLength &&
              directions.rows() % (Eigen::Index{blocks} * kChannelGroup) == 0,
          "a step's directions do not match its anchors");
  RowMatrix weights = directions;
  scales_ = take_out_scales(weights) / (kLargestWeight * kRootUnit);
  WeightPair* pairs = pairs_.reserve(weights.size() / 2);
  for (Eigen::Index group = 0; group < weights.rows(); group += kChannelGroup) {
    for (int cell = 0; cell < kRootBlockLength; cell += kRootBins) {
      for (Eigen::Index row = group; row < group + kChannelGroup; row += 2) {
        for (int at = cell; at < cell + kRootBins; ++at) {
          *pairs++ = pack(weights(row, at), weights(row + 1, at));
        }
      }
    }
  }
}

void Directions::project(RootBlocks blocks, float* products) const {
  kernels<AlignerKernels>().project(blocks, blocks_, count() / blocks_, pairs_.data(),
                                    scales_.data(), products);
}

Templates::Templates(const RowMatrix& rows) {
  require(rows.cols() == kRootBlockLength, "the judge's weights do not match its blocks");
  RowMatrix weights = rows;
  scales_ = take_out_scales(weights) / (kLargestWeight * kRootUnit);
  rows_ = (kLargestWeight * weights).array().round().cast<std::int16_t>();
}

void Templates::match(RootBlocks blocks, Eigen::Ref<Eigen::ArrayXf> products) const {
  kernels<AlignerKernels>().match(blocks, rows_.data(), static_cast<int>(count()), products.data());
  products *= scales_;
}

}  // namespace shapefit::aligner
