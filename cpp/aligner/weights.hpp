// Learned weights, rounded to the layouts that the kernels read.
#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "algebra/matrix.hpp"
#include "aligner/kernels.hpp"
#include "hog/root_kernels.hpp"
#include "platform/buffer.hpp"

namespace shapefit::aligner {

// The map from x to (x - centres)^T matrix, with a scale for each row and each column.
class PackedMatrix {
 public:
  PackedMatrix(const RowMatrix& matrix, const Eigen::VectorXf& centres);

  [[nodiscard]] int inputs() const { return count_; }
  [[nodiscard]] int padded_inputs() const { return static_cast<int>(centres_.size()); }
  [[nodiscard]] int padded_outputs() const { return static_cast<int>(column_scales_.size()); }

  // Both arrays have room for the padding, and the inputs are spoilt.
  void apply(float* inputs, float* outputs) const;

 private:
  int count_;
  float input_length_;
  Eigen::VectorXf centres_;
  Eigen::VectorXf row_scales_;
  Eigen::VectorXf column_scales_;
  Buffer<WeightPair> pairs_;
};

// The same number of directions for each of some blocks, a row each.
class Directions {
 public:
  Directions(const RowMatrix& directions, int blocks);

  [[nodiscard]] int blocks() const { return blocks_; }
  [[nodiscard]] int count() const { return static_cast<int>(scales_.size()); }
  void project(RootBlocks blocks, float* products) const;

 private:
  int blocks_;
  Eigen::VectorXf scales_;
  Buffer<WeightPair> pairs_;
};

// One vector for each of some blocks, in 16 bits.
class Templates {
 public:
  explicit Templates(const RowMatrix& rows);

  [[nodiscard]] Eigen::Index count() const { return scales_.size(); }
  void match(RootBlocks blocks, Eigen::Ref<Eigen::ArrayXf> products) const;

 private:
  Eigen::ArrayXf scales_;
  Eigen::Matrix<std::int16_t, Eigen::Dynamic, kRootBlockLength, Eigen::RowMajor> rows_;
};

}  // namespace shapefit::aligner
