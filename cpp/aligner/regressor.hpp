#pragma once

#include <Eigen/Core>

#include "algebra/matrix.hpp"
#include "aligner/frame.hpp"
#include "aligner/kernels.hpp"
#include "platform/buffer.hpp"

namespace shapefit::aligner {

// A matrix rounded to the layout of PackedRows. Its columns are padded with zeros.
class PackedMatrix {
 public:
  explicit PackedMatrix(const RowMatrix& matrix);

  [[nodiscard]] PackedRows rows() const { return {words_.data(), count_, words_per_row_}; }

 private:
  int count_;
  int words_per_row_;
  Buffer<std::uint32_t> words_;
};

// A linear map from the root blocks at some points, and a few more inputs, in three factors:
//   z = (directions_a block_a for each point a; inputs) - centres
//   outputs = z^T gather scatter + biases
class Regressor {
 public:
  // `directions` has the same number of rows for each point.
  Regressor(int cell, int points, const RowMatrix& directions, Eigen::VectorXf centres,
            const RowMatrix& gather, const RowMatrix& scatter, Eigen::VectorXf biases);

  // Adds the result to `outputs`, which may be `inputs`.
  void add(Frame& frame, const PointsView& points, const float* inputs, float* outputs) const;

  void require_sizes(Eigen::Index points, Eigen::Index inputs, Eigen::Index outputs) const;

 private:
  int cell_;
  int points_;
  int channels_;
  PackedMatrix directions_;
  Eigen::VectorXf centres_;
  PackedMatrix gather_;
  PackedMatrix scatter_;
  Eigen::VectorXf biases_;
};

}  // namespace shapefit::aligner
