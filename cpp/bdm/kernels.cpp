#include "bdm/kernels.hpp"

#include "bdm/classify.hpp"
#include "hog/block.hpp"
#include "platform/simd.hpp"

namespace shapefit::bdm {
namespace {

template <class Vector, int Vectors>
SHAPEFIT_INLINE int combine_columns(const Rows& rows, int column, const float* weights,
                                    float* result) {
  constexpr ptrdiff_t kWidth = sizeof(Vector) / sizeof(float);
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

void combine_rows(const Rows& rows, const float* weights, float* result) {
  int column = combine_columns<Floats, 8>(rows, 0, weights, result);
  column = combine_columns<BinFloats, 4>(rows, column, weights, result);
  combine_columns<BinFloats, 1>(rows, column, weights, result);
}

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

void gather_blocks(const HistogramView* histograms, const std::int32_t* histogram_of_sample,
                   const BlockShape& shape, const float* x, const float* y, int count,
                   float* blocks) {
  with_reader(shape.cells, histograms[0].slots, [&](auto reader) {
    for (ptrdiff_t sample = 0; sample < count; ++sample) {
      const HistogramView histogram = histograms[histogram_of_sample[sample]];
      float* block = blocks + sample * reader.length(histogram);
      reader.read(histogram,
                  reader.columns(histogram, node_below(x[sample] + 0.5F), shape.cell_width),
                  reader.rows(histogram, node_below(y[sample] + 0.5F), shape.cell_height),
                  [&](int index, BinFloats cell) { store(block + index, cell); });
      reader.normalise(histogram, shape, block);
    }
  });
}

}  // namespace
}  // namespace shapefit::bdm

namespace shapefit {

template <>
const bdm::BdmKernels& kernel_table<bdm::BdmKernels, kUnitSet>() {
  static constexpr bdm::BdmKernels kTable{bdm::combine_rows, bdm::dot_rows, bdm::add_gram,
                                          bdm::gather_blocks, bdm::classify};
  return kTable;
}

}  // namespace shapefit
