// Products with weights of 16 bits. A fit reads each weight once, so memory sets their speed.
#pragma once

#include <cstdint>

#include "platform/instruction_set.hpp"

namespace shapefit::aligner {

// A word holds the upper halves of two floats: one of its row's first half, and below it, the one
// at the same place in the second half. The first is read with the second left in its low bits.
// `words`, for one row, is a multiple of 8.
struct PackedRows {
  const std::uint32_t* data;
  int count;
  int words;
};

// Blocks are projected on this many directions at a time.
constexpr int kChannelGroup = 4;

struct AlignerKernels {
  // Each block has `channels` directions, two in a row. Writes its product with each.
  void (*project)(const float* blocks, int count, int channels, const std::uint32_t* directions,
                  float* products);

  // result = weights^T rows
  void (*combine_rows)(const PackedRows& rows, const float* weights, float* result);
};

}  // namespace shapefit::aligner

namespace shapefit {
SHAPEFIT_DECLARE_KERNELS(aligner::AlignerKernels);
}
