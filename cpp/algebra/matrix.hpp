#pragma once

#include <Eigen/Core>

#include "algebra/kernels.hpp"

namespace shapefit {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Rows rows_of(const RowMatrix& matrix) {
  return {matrix.data(), static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols())};
}

// The transpose, with its columns padded as the right side of AlgebraKernels::multiply needs.
inline RowMatrix padded_transpose(const RowMatrix& matrix) {
  RowMatrix result =
      RowMatrix::Zero(matrix.cols(), round_up(static_cast<int>(matrix.rows()), kMaxLanes));
  result.leftCols(matrix.rows()) = matrix.transpose();
  return result;
}

}  // namespace shapefit
