#pragma once

#include <cstddef>
#include <cstdint>

#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit {

constexpr int kMaxBins = 32;
constexpr int kMaxCells = 4;  // along one side of a block
constexpr int kMaxCellSide = 512;
constexpr int kMaxPitch = 2;
constexpr int kMaxBlockLength = kMaxCells * kMaxCells * kMaxBins;

// Votes are whole numbers, at most sqrt(2) times this. Their running sums wrap around at 2^32,
// yet the sum over a cell of up to kMaxCellSide^2 pixels is exact and below 2^31, in any image.
constexpr float kVoteUnit = 4096;

struct HistogramOptions {
  int bins = 8;
  int pitch = 1;                  // pixels between the nodes at which the running sums are kept
  bool signed_gradients = false;  // bins span 360 degrees, not 180
  bool root_magnitudes = false;   // a pixel votes with the square root of its gradient
  float epsilon = 0;              // the floor of a block's norm, as a share of an average block's
};

// Node (x, y) holds the votes of all pixels left of column x * pitch and above row y * pitch.
struct HistogramView {
  const std::uint32_t* sums;
  int last_x;
  int last_y;
  int slots;               // per node: the bins, padded with zeros to a multiple of 8
  float epsilon_per_area;  // for a block of one cell of 1 x 1 nodes
};

struct BlockShape {
  int cells;       // along one side
  int cell_width;  // in nodes
  int cell_height;
};

// For each row of pixels, a line of votes and then a line of their orientations.
struct VoteLines {
  float* data;
  std::ptrdiff_t stride;  // of a line
};

struct Rectangle {
  int left;
  int top;
  int width;
  int height;
};
constexpr int kBinsAtOnce = 9;

struct HogKernels {
  // Fills `sums` and returns the total of all votes. `lines` is scratch for
  // 2 * pitch * plane.stride floats.
  double (*integrate)(const Plane& plane, float gain, const HistogramOptions& options,
                      std::uint32_t* sums, float* lines);

  // Writes the normalised block whose top-left corner is at (x, y), in nodes and interpolated
  // bilinearly. Unless null, `by_x` and `by_y` get its derivatives. Each takes cells^2 * slots.
  void (*describe)(const HistogramView& histogram, const BlockShape& shape, float x, float y,
                   float* block, float* by_x, float* by_y);

  // Writes one normalised block a sample, read at the node nearest to its corner (x, y).
  void (*gather_blocks)(const HistogramView* histograms, const std::int32_t* histogram_of_sample,
                        const BlockShape& shape, const float* x, const float* y, int count,
                        float* blocks);

  // Writes the votes of part of a plane, in whole vectors. Those beyond the plane's edge are zero.
  void (*orient)(const Plane& plane, const Rectangle& part, const HistogramOptions& options,
                 const VoteLines& votes);

  // Writes the bins of a row of `shape.cells` cells. `scratch` takes bins + kBinsAtOnce + 4 lines
  // of that width, rounded up to kMaxLanes.
  void (*sum_cells)(const VoteLines& votes, const BlockShape& shape, int bins, float* cells,
                    float* scratch);
};
SHAPEFIT_DECLARE_KERNELS(HogKernels);

}  // namespace shapefit
