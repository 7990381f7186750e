// A weighted sum of rows, for the kernels.cpp files alone. No sum crosses the lanes.
#pragma once

#include "algebra/kernels.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

template <class Vector, int Vectors>
SHAPEFIT_INLINE int combine_columns(const Rows& rows, int column, const float* weights,
                                    float* result) {
  constexpr std::ptrdiff_t kWidth = sizeof(Vector) / sizeof(float);
  for (; column + Vectors * kWidth <= rows.columns; column += Vectors * kWidth) {
    Vector totals[Vectors] = {};
    const float* row = rows.data + column;
    for (int index = 0; index < rows.count; ++index, row += rows.columns) {
      for (int part = 0; part < Vectors; ++part) {
        totals[part] += weights[index] * load<Vector>(row + part * kWidth);
      }
    }
    for (int part = 0; part < Vectors; ++part) store(result + column + part * kWidth, totals[part]);
  }
  return column;
}

inline void combine_rows(const Rows& rows, const float* weights, float* result) {
  int column = combine_columns<Floats, 8>(rows, 0, weights, result);
  column = combine_columns<BinFloats, 4>(rows, column, weights, result);
  combine_columns<BinFloats, 1>(rows, column, weights, result);
}

}  // namespace
}  // namespace shapefit
