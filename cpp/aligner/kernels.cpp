#include "aligner/kernels.hpp"

#include "hog/kernels.hpp"
#include "platform/simd.hpp"

namespace shapefit::aligner {
namespace {

using std::ptrdiff_t;
using Counts = std::uint32_t __attribute__((vector_size(sizeof(Floats))));

// Adds `factor` times the upper and the lower weights at `source` to two sums.
template <class Words, class Vector, class Factor>
SHAPEFIT_INLINE void add_weighted(const std::uint32_t* source, Factor factor, Vector& upper,
                                  Vector& lower) {
  const auto words = load<Words>(source);
  const Words halves[2] = {words, words << 16U};
  upper += factor * load<Vector>(&halves[0]);
  lower += factor * load<Vector>(&halves[1]);
}

void project(const float* blocks, int count, int channels, const std::uint32_t* directions,
             float* products) {
  using Quad = float __attribute__((vector_size(16)));
  for (int index = 0; index < count; ++index, blocks += kRootBlockLength) {
    for (int channel = 0; channel < channels; channel += kChannelGroup) {
      BinFloats totals[kChannelGroup] = {};
#pragma GCC unroll 9
      for (int at = 0; at < kRootBlockLength; at += kBinLanes) {
        const auto values = load<BinFloats>(blocks + at);
        add_weighted<BinCounts>(directions + at, values, totals[0], totals[1]);
        add_weighted<BinCounts>(directions + kRootBlockLength + at, values, totals[2], totals[3]);
      }
      Quad quads[kBinLanes / 4];
      store(quads, add_pairs(add_pairs(totals[0], totals[1]), add_pairs(totals[2], totals[3])));
      store(products, kBinLanes == 4 ? quads[0] : quads[0] + quads[kBinLanes / 4 - 1]);
      directions += 2 * kRootBlockLength;
      products += kChannelGroup;
    }
  }
}

template <class Vector, class Words, int Vectors>
SHAPEFIT_INLINE int combine_columns(const PackedRows& rows, int word, const float* weights,
                                    float* result) {
  constexpr ptrdiff_t kWidth = sizeof(Vector) / sizeof(float);
  for (; word + Vectors * kWidth <= rows.words; word += Vectors * kWidth) {
    Vector upper[Vectors] = {};
    Vector lower[Vectors] = {};
    const std::uint32_t* row = rows.data + word;
    for (int index = 0; index < rows.count; ++index, row += rows.words) {
#pragma GCC unroll 6
      for (int part = 0; part < Vectors; ++part) {
        add_weighted<Words>(row + part * kWidth, weights[index], upper[part], lower[part]);
      }
    }
#pragma GCC unroll 6
    for (int part = 0; part < Vectors; ++part) {
      store(result + word + part * kWidth, upper[part]);
      store(result + rows.words + word + part * kWidth, lower[part]);
    }
  }
  return word;
}

void combine_rows(const PackedRows& rows, const float* weights, float* result) {
  int word = combine_columns<Floats, Counts, 6>(rows, 0, weights, result);
  word = combine_columns<Floats, Counts, 4>(rows, word, weights, result);
  word = combine_columns<Floats, Counts, 3>(rows, word, weights, result);
  word = combine_columns<Floats, Counts, 2>(rows, word, weights, result);
  combine_columns<BinFloats, BinCounts, 1>(rows, word, weights, result);
}

}  // namespace
}  // namespace shapefit::aligner

namespace shapefit {

template <>
const aligner::AlignerKernels& kernel_table<aligner::AlignerKernels, kUnitSet>() {
  static constexpr aligner::AlignerKernels kTable{aligner::project, aligner::combine_rows};
  return kTable;
}

}  // namespace shapefit
