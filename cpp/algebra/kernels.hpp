// Products that are too hot for Eigen, which is compiled for the baseline instruction set alone.
#pragma once

#include "platform/instruction_set.hpp"

namespace shapefit {

// Rows of floats. `columns` is a multiple of 8.
struct Rows {
  const float* data;
  int count;
  int columns;
};

struct AlgebraKernels {
  // result = weights^T rows
  void (*combine_rows)(const Rows& rows, const float* weights, float* result);

  // result = rows vector
  void (*dot_rows)(const Rows& rows, const float* vector, float* result);

  // The lower triangle of rows^T diag(weights) rows, added to a row-major square.
  void (*add_gram)(const Rows& rows, const float* weights, float* gram);

  // result = left right, of left's first right.count columns. right.columns is a multiple of
  // kMaxLanes.
  void (*multiply)(const Rows& left, const Rows& right, float* result);
};
SHAPEFIT_DECLARE_KERNELS(AlgebraKernels);

}  // namespace shapefit
