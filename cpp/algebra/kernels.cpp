#include "algebra/kernels.hpp"

#include "algebra/combine.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

template <int Count>
SHAPEFIT_INLINE int dot_some_rows(const Rows& rows, int index, const float* vector, float* result) {
  const ptrdiff_t columns = rows.columns;
  for (; index + Count <= rows.count; index += Count) {
    BinFloats totals[Count] = {};
    for (ptrdiff_t column = 0; column < columns; column += kBinLanes) {
      const auto factor = load<BinFloats>(vector + column);
      for (int row = 0; row < Count; ++row) {
        totals[row] += factor * load<BinFloats>(rows.data + (index + row) * columns + column);
      }
    }
    for (int row = 0; row < Count; ++row) result[index + row] = sum(totals[row]);
  }
  return index;
}

void dot_rows(const Rows& rows, const float* vector, float* result) {
  dot_some_rows<1>(rows, dot_some_rows<8>(rows, 0, vector, result), vector, result);
}

void add_gram(const Rows& rows, const float* weights, float* gram) {
  constexpr int kTile = 8;
  constexpr int kRowsInCache = 64;
  const ptrdiff_t columns = rows.columns;
  for (int begin = 0; begin < rows.count; begin += kRowsInCache) {
    const int end = min(begin + kRowsInCache, rows.count);
    for (ptrdiff_t top = 0; top < columns; top += kTile) {
      for (ptrdiff_t left = 0; left < top + kTile; left += kBinLanes) {
        float* tile = gram + top * columns + left;
        BinFloats totals[kTile];
        for (int line = 0; line < kTile; ++line) {
          totals[line] = load<BinFloats>(tile + line * columns);
        }
        for (int index = begin; index < end; ++index) {
          const float* row = rows.data + index * columns;
          const BinFloats weighted = weights[index] * load<BinFloats>(row + left);
          for (int line = 0; line < kTile; ++line) totals[line] += row[top + line] * weighted;
        }
        for (int line = 0; line < kTile; ++line) store(tile + line * columns, totals[line]);
      }
    }
  }
}

template <int Count>
SHAPEFIT_INLINE int multiply_some_rows(const Rows& left, int index, const Rows& right,
                                       ptrdiff_t column, float* result) {
  constexpr ptrdiff_t kVectors = kMaxLanes / kLanes;
  for (; index + Count <= left.count; index += Count) {
    Floats totals[Count][kVectors] = {};
    const float* rows = left.data + ptrdiff_t{index} * left.columns;
    for (ptrdiff_t inner = 0; inner < right.count; ++inner) {
      const float* factors = right.data + inner * right.columns + column;
#pragma GCC unroll 12
      for (ptrdiff_t row = 0; row < Count; ++row) {
        const float value = rows[row * left.columns + inner];
        for (int part = 0; part < kVectors; ++part) {
          totals[row][part] += value * load<Floats>(factors + part * kLanes);
        }
      }
    }
#pragma GCC unroll 12
    for (ptrdiff_t row = 0; row < Count; ++row) {
      for (int part = 0; part < kVectors; ++part) {
        store(result + (index + row) * right.columns + column + part * kLanes, totals[row][part]);
      }
    }
  }
  return index;
}

void multiply(const Rows& left, const Rows& right, float* result) {
  // Twelve sums at a time hide the latency of the multiply-add, and fit in the registers.
  constexpr int kRows = 12 * kLanes / kMaxLanes;
  for (ptrdiff_t column = 0; column < right.columns; column += kMaxLanes) {
    const int done = multiply_some_rows<kRows>(left, 0, right, column, result);
    multiply_some_rows<1>(left, done, right, column, result);
  }
}

}  // namespace

template <>
const AlgebraKernels& kernel_table<AlgebraKernels, kUnitSet>() {
  static constexpr AlgebraKernels kTable{combine_rows, dot_rows, add_gram, multiply};
  return kTable;
}

}  // namespace shapefit
