// The Aligner's form of the integral histogram and of the block, in 16 bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

constexpr int kRootBins = 8;   // round the whole circle
constexpr int kRootPitch = 2;  // pixels between nodes
constexpr int kRootCells = 3;  // along one side of a block
constexpr int kRootBlockLength = kRootCells * kRootCells * kRootBins;

// A block's values are whole numbers in this unit. Its length is about 1 at most, so its product
// with any weights of 16 bits fits in 32.
constexpr unsigned kRootBits = 12;
constexpr float kRootUnit = 1U << kRootBits;
using RootBlocks = const std::int16_t*;  // one after another

// Node (x, y) holds the votes left of column x * pitch and above row y * pitch. The nodes at the
// edge are repeated once beyond it, and each row has room to end at a multiple of kMaxLanes.
struct RootHistogram {
  std::uint16_t* sums;  // at node (0, 0)
  int last_x;
  int last_y;
  std::ptrdiff_t stride;
};

// The top-left corners of blocks, in nodes. The arrays are padded to a multiple of kMaxLanes.
struct RootCorners {
  const float* x;
  const float* y;
  int count;
  std::ptrdiff_t histogram_step;  // from one block's histogram to the next one's; often 0
};

// A block of sums r becomes sqrt((r + offset) / (sum(r) + floor)).
struct RootOptions {
  int cell_nodes;
  float offset;  // in votes; without it, the root would magnify their rounding near zero
  float floor;   // of the order of the offsets' total, or more
};

struct RootKernels {
  // The outermost pixels of `plane` only serve the gradients of the others. Returns the total of
  // all votes. Running sums wrap around at 2^16. A node's vote for a bin is capped, so that the sum
  // over a cell of up to `largest_cell` nodes a side (3 or more) stays below 2^15, and exact.
  std::int64_t (*integrate)(const Levels& plane, int largest_cell, const RootHistogram& histogram);

  // Fills a histogram of twice the pitch. Each of its nodes gets half of the mean of four, so that
  // its cells may be 4 nodes a side.
  void (*halve)(const RootHistogram& source, const RootHistogram& target);

  // The sums are interpolated bilinearly.
  void (*blocks)(const RootHistogram& histogram, const RootCorners& corners,
                 const RootOptions& options, std::int16_t* roots);
};
SHAPEFIT_DECLARE_KERNELS(RootKernels);

}  // namespace shapefit
