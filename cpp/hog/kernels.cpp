#include "hog/kernels.hpp"

#include "hog/block.hpp"
#include "hog/cell_sums.hpp"
#include "hog/voting.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

// Equation 12 differentiates the raw block r. The normalised h = r / n has
// dh = (I - h h^T) dr / n.
SHAPEFIT_INLINE void normalise_derivative(const float* block, int length, float inverse_norm,
                                          float* derivative) {
  BinFloats products{};
  for (int index = 0; index < length; index += kBinLanes) {
    products += load<BinFloats>(block + index) * load<BinFloats>(derivative + index);
  }
  const float along = sum(products);
  for (int index = 0; index < length; index += kBinLanes) {
    const BinFloats across =
        load<BinFloats>(derivative + index) - along * load<BinFloats>(block + index);
    store(derivative + index, inverse_norm * across);
  }
}

void describe(const HistogramView& histogram, const BlockShape& shape, float x, float y,
              float* block, float* by_x, float* by_y) {
  const int left = node_below(x);
  const int top = node_below(y);
  const float across = clamp(x - static_cast<float>(left), 0.0F, 1.0F);
  const float down = clamp(y - static_cast<float>(top), 0.0F, 1.0F);
  with_reader(shape.cells, histogram.slots, [&](auto reader) {
    // All corners of a block share one fraction, so whole blocks can be interpolated.
    alignas(BinFloats) float raw[2][2][kMaxBlockLength];
    const int length = reader.length(histogram);
    for (int row = 0; row < 2; ++row) {
      const auto rows = reader.rows(histogram, top + row, shape.cell_height);
      for (int column = 0; column < 2; ++column) {
        reader.read(histogram, reader.columns(histogram, left + column, shape.cell_width), rows,
                    [&](int index, BinFloats cell) { store(raw[row][column] + index, cell); });
      }
    }
    for (int index = 0; index < length; index += kBinLanes) {
      const auto corner = [&](int row, int column) {
        return load<BinFloats>(raw[row][column] + index);
      };
      const BinFloats upper_slope = corner(0, 1) - corner(0, 0);
      const BinFloats lower_slope = corner(1, 1) - corner(1, 0);
      const BinFloats upper = corner(0, 0) + across * upper_slope;
      const BinFloats lower = corner(1, 0) + across * lower_slope;
      store(block + index, upper + down * (lower - upper));
      if (by_x != nullptr) {
        store(by_x + index, upper_slope + down * (lower_slope - upper_slope));
        store(by_y + index, lower - upper);
      }
    }
    const float inverse_norm = reader.normalise(histogram, shape, block);
    if (by_x != nullptr) {
      normalise_derivative(block, length, inverse_norm, by_x);
      normalise_derivative(block, length, inverse_norm, by_y);
    }
  });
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

template <>
const HogKernels& kernel_table<HogKernels, kUnitSet>() {
  static constexpr HogKernels kTable{integrate, describe, gather_blocks, orient, sum_cells};
  return kTable;
}

}  // namespace shapefit
