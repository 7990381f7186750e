// Products with weights of 8 bits. A fit reads each weight once, so their size sets its speed.
#pragma once

#include <cstdint>

#include "hog/root_kernels.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit::aligner {

// Two weights share 16 bits. The upper is read with the lower left in its low bits, and the lower
// is shifted up.
using WeightPair = std::uint16_t;

// Rows are stored two by two, with their pairs taken in turn. A pair has a weight of its row's
// first half, and below it, the one at the same place in the second half.
struct PackedRows {
  const WeightPair* pairs;
  const float* row_scales;  // padded with zeros to a multiple of 2 kMaxLanes
  const float* column_scales;
  int count;
  int columns;         // a multiple of 16
  float input_length;  // of the inputs as whole numbers; with it, no sum overflows
};

// Blocks are projected on this many directions at a time.
constexpr int kChannelGroup = 4;

// Each array is padded to a multiple of kMaxLanes.
struct AnchorTable {
  const std::int32_t* firsts;
  const std::int32_t* seconds;
  const float* along;
  const float* across;
  int count;
};

struct AlignerKernels {
  // Where the anchors lie on a shape of (x, y) pairs.
  void (*place)(const AnchorTable& anchors, const float* shape, float* x, float* y);

  // Writes each block's product with each of its `channels` directions, times the direction's
  // scale. For each cell in turn, a group has the pairs of its first two directions, then of the
  // others.
  void (*project)(RootBlocks blocks, int count, int channels, const WeightPair* directions,
                  const float* scales, float* products);

  // The product of each block with the values at the same place in `others`.
  void (*match)(RootBlocks blocks, const std::int16_t* others, int count, float* products);

  // result = (inputs - centres)^T rows. Both are padded as the row scales are. `inputs` is spoilt.
  void (*multiply)(float* inputs, const float* centres, const PackedRows& rows, float* result);
};

}  // namespace shapefit::aligner

namespace shapefit {
SHAPEFIT_DECLARE_KERNELS(aligner::AlignerKernels);
}
