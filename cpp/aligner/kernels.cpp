#include "aligner/kernels.hpp"

#include "platform/shorts.hpp"

namespace shapefit::aligner {
namespace {

using std::int16_t;
using std::ptrdiff_t;

void place(const AnchorTable& anchors, const float* shape, float* x, float* y) {
  const auto [firsts, seconds, alongs, acrosses, count] = anchors;
  for (int at = 0; at < count; at += kLanes) {
    const auto ends = [shape, at](const std::int32_t* landmarks) {
      return load_pairs([&](int lane) { return shape + 2 * ptrdiff_t{landmarks[at + lane]}; });
    };
    const FloatPairs first = ends(firsts);
    const FloatPairs second = ends(seconds);
    const Floats span_x = second.left - first.left;
    const Floats span_y = second.right - first.right;
    const auto along = load<Floats>(alongs + at);
    const auto across = load<Floats>(acrosses + at);
    store(x + at, first.left + along * span_x - across * span_y);
    store(y + at, first.right + along * span_y + across * span_x);
  }
}

// Adds the products of `values` with the upper and with the lower weights at `source` to two sums.
template <class Vector, class Sums>
SHAPEFIT_INLINE void add_weighted(const WeightPair* source, Vector values, Sums& upper,
                                  Sums& lower) {
  const auto pairs = load<Vector>(source);
  upper += multiply_pairs(pairs, values);
  lower += multiply_pairs(pairs << 8U, values);
}

void project(RootBlocks blocks, int count, int channels, const WeightPair* directions,
             const float* scales, float* products) {
  constexpr int kParts = kRootBins / kBinLanes;
  constexpr int kCells = kGroups == 4 ? 2 : 1;  // in a vector
  for (int index = 0; index < count; ++index, blocks += kRootBlockLength) {
    for (int channel = 0; channel < channels; channel += kChannelGroup) {
      Ints upper[kParts] = {};
      Ints lower[kParts] = {};
#pragma GCC unroll 9
      for (int at = 0; at < kRootBlockLength; at += kCells * kRootBins) {
        // With no next cell, the spare weights beyond the last meet zeros.
        const Shorts cells = load_doubled(blocks + at, at + kRootBins < kRootBlockLength);
        for (ptrdiff_t part = 0; part < kParts; ++part) {
          add_weighted(directions + 2 * at + part * kShortLanes, cells, upper[part], lower[part]);
        }
      }
      directions += 2 * kRootBlockLength;
      BinFloats halves[kParts];
      for (int part = 0; part < kParts; ++part) {
        halves[part] = add_pairs(__builtin_convertvector(fold(upper[part]), BinFloats),
                                 __builtin_convertvector(fold(lower[part]), BinFloats));
      }
      Quad quads[2];
      __builtin_memcpy(quads, halves, sizeof quads);
      store(products, add_pairs(quads[0], quads[1]) * load<Quad>(scales));
      scales += kChannelGroup;
      products += kChannelGroup;
    }
  }
}

void match(RootBlocks blocks, const int16_t* others, int count, float* products) {
  for (ptrdiff_t index = 0; index < count; ++index) {
    decltype(multiply_pairs(Group{}, Group{})) sums{};
#pragma GCC unroll 9
    for (int cell = 0; cell < kRootCells * kRootCells; ++cell) {
      sums += multiply_pairs(load<Group>(blocks), load<Group>(others));
      blocks += kRootBins;
      others += kRootBins;
    }
    products[index] = sum(__builtin_convertvector(sums, Quad));
  }
}

// Turns the scaled inputs into whole numbers, in place, and returns their unit.
SHAPEFIT_INLINE float round_inputs(float* inputs, const float* centres, const PackedRows& rows) {
  const int count = round_up(rows.count, kShortLanes);
  const float* scales = rows.row_scales;
  // Sums of kMaxLanes lanes round alike on every instruction set.
  Floats squares[kMaxLanes / kLanes] = {};
  for (int at = 0; at < count;) {
    for (Floats& some : squares) {
      const Floats values =
          (load<Floats>(inputs + at) - load<Floats>(centres + at)) * load<Floats>(scales + at);
      some += values * values;
      store(inputs + at, values);
      at += kLanes;
    }
  }
  Quad quads[kMaxLanes / 4];
  __builtin_memcpy(quads, squares, sizeof quads);
  const float length = __builtin_sqrtf(sum((quads[0] + quads[1]) + (quads[2] + quads[3]))) + 1e-20F;
  const float gain = rows.input_length / length;
  for (int at = 0; at < count; at += kShortLanes) {
    store(inputs + at / 2,
          to_shorts(gain * load<Floats>(inputs + at), gain * load<Floats>(inputs + at + kLanes)));
  }
  return length / rows.input_length;
}

// Each word of `inputs` has the whole numbers for two rows.
template <class Sums, int Vectors>
SHAPEFIT_INLINE int multiply_columns(const float* inputs, float unit, const PackedRows& rows,
                                     int column, float* result) {
  using Reals = typename VectorOf<float, sizeof(Sums)>::Type;
  constexpr ptrdiff_t kWidth = sizeof(Sums) / sizeof(float);
  const int half = rows.columns / 2;
  for (; column + Vectors * kWidth <= half; column += Vectors * kWidth) {
    Sums upper[Vectors] = {};
    Sums lower[Vectors] = {};
    const WeightPair* pairs = rows.pairs + 2 * ptrdiff_t{column};
    for (int word = 0; word < (rows.count + 1) / 2; ++word, pairs += rows.columns) {
      const auto values = lanes_of<std::uint16_t>(Sums{} + load<std::int32_t>(inputs + word));
#pragma GCC unroll 6
      for (int part = 0; part < Vectors; ++part) {
        add_weighted(pairs + 2 * kWidth * part, values, upper[part], lower[part]);
      }
    }
    const auto write = [&](ptrdiff_t at, Sums sums) {
      store(result + at,
            __builtin_convertvector(sums, Reals) * (unit * load<Reals>(rows.column_scales + at)));
    };
#pragma GCC unroll 6
    for (int part = 0; part < Vectors; ++part) {
      write(column + part * kWidth, upper[part]);
      write(column + part * kWidth + half, lower[part]);
    }
  }
  return column;
}

void multiply(float* inputs, const float* centres, const PackedRows& rows, float* result) {
  const float unit = round_inputs(inputs, centres, rows);
  int column = multiply_columns<Ints, 5>(inputs, unit, rows, 0, result);
  column = multiply_columns<Ints, 4>(inputs, unit, rows, column, result);
  column = multiply_columns<Ints, 3>(inputs, unit, rows, column, result);
  column = multiply_columns<Ints, 2>(inputs, unit, rows, column, result);
  column = multiply_columns<Ints, 1>(inputs, unit, rows, column, result);
  multiply_columns<BinInts, 1>(inputs, unit, rows, column, result);
}

}  // namespace
}  // namespace shapefit::aligner

namespace shapefit {

template <>
const aligner::AlignerKernels& kernel_table<aligner::AlignerKernels, kUnitSet>() {
  static constexpr aligner::AlignerKernels kTable{aligner::place, aligner::project, aligner::match,
                                                  aligner::multiply};
  return kTable;
}

}  // namespace shapefit
