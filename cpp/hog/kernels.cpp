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

using RootReader = BlockReader<kRootCells, true>;
constexpr int kRootVectors = kRootBlockLength / kBinLanes;

// Where kLanes blocks lie: the borders of the two nearest blocks on each axis, and their shares.
struct Surroundings {
  RootReader::Borders<Ints> columns[2];
  RootReader::Borders<Ints> rows[2];
  Floats shares[2][2];

  SHAPEFIT_INLINE Surroundings(const HistogramView& histogram, int cell_side, Floats x, Floats y) {
    const Ints left = nodes_below(x);
    const Ints top = nodes_below(y);
    const Floats across = clamp(x - to_floats(left), Floats{}, splat(1));
    const Floats down = clamp(y - to_floats(top), Floats{}, splat(1));
    for (int side = 0; side < 2; ++side) {
      columns[side] = RootReader::columns(histogram, left + side, Ints{} + cell_side);
      rows[side] = RootReader::rows(histogram, top + side, Ints{} + cell_side);
      shares[side][1] = (side == 0 ? 1 - down : down) * across;
      shares[side][0] = (side == 0 ? 1 - down : down) * (1 - across);
    }
  }

  SHAPEFIT_INLINE void interpolate(const HistogramView& histogram, unsigned lane,
                                   BinFloats* block) const {
#pragma GCC unroll 1
    for (unsigned corner = 0; corner < 4; ++corner) {
      const float share = shares[corner / 2][corner % 2][lane];
      RootReader::read(histogram, columns[corner % 2].lane(lane), rows[corner / 2].lane(lane),
                       [&](int at, BinFloats cell) { block[at / kBinLanes] += share * cell; });
    }
  }

  // With cells of one node, the four blocks are parts of one that is a cell larger.
  SHAPEFIT_INLINE void interpolate_nodes(const HistogramView& histogram, unsigned lane,
                                         BinFloats* block) const {
    using Larger = BlockReader<kRootCells + 1, true>;
    const auto widened = [lane](const RootReader::Borders<Ints>* two) {
      Larger::Borders<int> borders;
      for (int at = 0; at <= kRootCells; ++at) borders.offsets[at] = two[0].offsets[at][lane];
      borders.offsets[kRootCells + 1] = two[1].offsets[kRootCells][lane];
      return borders;
    };
    Larger::read(histogram, widened(columns), widened(rows),
                 [&](int at, BinFloats cell) __attribute__((always_inline)) {
#pragma GCC unroll 4
                   for (int corner = 0; corner < 4; ++corner) {
                     const int y = at / 8 / Larger::kCells - corner / 2;
                     const int x = at / 8 % Larger::kCells - corner % 2;
                     if (y < 0 || y >= kRootCells || x < 0 || x >= kRootCells) continue;
                     block[((y * kRootCells + x) * 8 + at % 8) / kBinLanes] +=
                         shares[corner / 2][corner % 2][lane] * cell;
                   }
                 });
  }
};

void root_blocks(const HistogramView& histogram, int cell_side, const float* x, const float* y,
                 int count, float* blocks, ptrdiff_t stride) {
  const HistogramView view = histogram;
  // The same floor as for an L2 norm, which is sqrt(72) times smaller for an average block.
  const auto area = static_cast<float>(cell_side * cell_side);
  const float floor = __builtin_sqrtf(kRootBlockLength * RootReader::epsilon_squared(view, area));
  for (int first = 0; first < count; first += kLanes, blocks += kLanes * stride) {
    const Surroundings around(view, cell_side, load<Floats>(x + first), load<Floats>(y + first));
    const int lanes = min(kLanes, count - first);
    // The roots are taken before the norm is known, so that nothing waits for the sum.
    float factors[kLanes];
    const auto read_all = [&](const auto& interpolate) __attribute__((always_inline)) {
      for (int lane = 0; lane < lanes; ++lane) {
        BinFloats block[kRootVectors] = {};
        interpolate(lane, block);
        BinFloats total{};
#pragma GCC unroll 18
        for (int part = 0; part < kRootVectors; ++part) {
          total += block[part];
          store(blocks + lane * stride + part * kBinLanes, sqrt(block[part]));
        }
        factors[lane] = 1 / __builtin_sqrtf(sum(total) + floor);
      }
    };
    if (cell_side == 1) {
      read_all([&](int lane, BinFloats* block)
                   __attribute__((always_inline)) { around.interpolate_nodes(view, lane, block); });
    } else {
      read_all([&](int lane, BinFloats* block)
                   __attribute__((always_inline)) { around.interpolate(view, lane, block); });
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (int at = 0; at < kRootBlockLength; at += kBinLanes) {
        float* values = blocks + lane * stride + at;
        store(values, factors[lane] * load<BinFloats>(values));
      }
    }
  }
}

}  // namespace

template <>
const HogKernels& kernel_table<HogKernels, kUnitSet>() {
  static constexpr HogKernels kTable{integrate, describe, gather_blocks, root_blocks, sum_cells};
  return kTable;
}

}  // namespace shapefit
