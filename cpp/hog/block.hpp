// The HOG block at a node of an integral histogram, for the kernels.cpp files alone.
#pragma once

#include "hog/kernels.hpp"
#include "hog/nodes.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

// Makes the block's dimensions compile-time constants.
template <int CellsPerSide, bool EightSlots>
struct BlockReader {
  static constexpr int kCells = CellsPerSide;

  SHAPEFIT_INLINE static int slots(const HistogramView& histogram) {
    return EightSlots ? 8 : histogram.slots;
  }

  SHAPEFIT_INLINE static int length(const HistogramView& histogram) {
    return kCells * kCells * slots(histogram);
  }

  // Where the cell borders of a block, or of a vector of blocks, cross one axis, as offsets into
  // the histogram. A border beyond the histogram moves onto its edge: what lies outside has no
  // votes.
  template <class Index>
  struct Borders {
    Index offsets[kCells + 1];

    SHAPEFIT_INLINE static Borders from(Index first, Index cell, int last, int stride) {
      Borders result;
      for (int index = 0; index <= kCells; ++index, first += cell) {
        result.offsets[index] = clamp(first, Index{}, Index{} + last) * stride;
      }
      return result;
    }

    [[nodiscard]] SHAPEFIT_INLINE Borders<int> lane(unsigned number) const {
      Borders<int> result;
      for (int index = 0; index <= kCells; ++index) result.offsets[index] = offsets[index][number];
      return result;
    }
  };

  template <class Index>
  SHAPEFIT_INLINE static Borders<Index> columns(const HistogramView& histogram, Index left,
                                                Index cell_width) {
    return Borders<Index>::from(left, cell_width, histogram.last_x, slots(histogram));
  }

  template <class Index>
  SHAPEFIT_INLINE static Borders<Index> rows(const HistogramView& histogram, Index top,
                                             Index cell_height) {
    return Borders<Index>::from(top, cell_height, histogram.last_y,
                                (histogram.last_x + 1) * slots(histogram));
  }

  // A block is h = r / sqrt(|r|^2 + epsilon^2). One vote is added, so that a blank block is zero.
  template <class Real>
  SHAPEFIT_INLINE static Real epsilon_squared(const HistogramView& histogram, Real cell_area) {
    const Real epsilon = histogram.epsilon_per_area * kCells * cell_area + 1;
    return epsilon * epsilon;
  }

  // Turns r into h in place, and returns the factor.
  SHAPEFIT_INLINE static float normalise(const HistogramView& histogram, const BlockShape& shape,
                                         float* block) {
    BinFloats squares{};
    for (int index = 0; index < length(histogram); index += kBinLanes) {
      squares += load<BinFloats>(block + index) * load<BinFloats>(block + index);
    }
    const auto area = static_cast<float>(shape.cell_width * shape.cell_height);
    const float factor = 1 / __builtin_sqrtf(sum(squares) + epsilon_squared(histogram, area));
    for (int index = 0; index < length(histogram); index += kBinLanes) {
      store(block + index, factor * load<BinFloats>(block + index));
    }
    return factor;
  }

  // Equation 11: r_j = I_j(left, top) + I_j(right, bottom) - I_j(left, bottom) - I_j(right, top).
  // Calls visit(index, r) for each vector of the raw block: cells row by row, bins within them.
  template <class Visit>
  SHAPEFIT_INLINE static void read(const HistogramView& histogram, const Borders<int>& columns,
                                   const Borders<int>& rows, const Visit& visit) {
    for (int bin = 0; bin < slots(histogram); bin += kBinLanes) {
      BinCounts above[kCells] = {};
#pragma GCC unroll 8
      for (int y = 0; y <= kCells; ++y) {
        const std::uint32_t* row = histogram.sums + rows.offsets[y] + bin;
        auto left = load<BinCounts>(row + columns.offsets[0]);
#pragma GCC unroll 8
        for (int x = 0; x < kCells; ++x) {
          const auto right = load<BinCounts>(row + columns.offsets[x + 1]);
          const BinCounts strip = right - left;
          if (y > 0) {
            const BinInts cell = __builtin_convertvector(strip - above[x], BinInts);
            visit(((y - 1) * kCells + x) * slots(histogram) + bin,
                  __builtin_convertvector(cell, BinFloats));
          }
          above[x] = strip;
          left = right;
        }
      }
    }
  }
};

// Calls work(reader) with the BlockReader that suits the block.
template <class Work>
SHAPEFIT_INLINE void with_reader(int cells, int slots, const Work& work) {
  static_assert(kMaxCells == 4);
  if (cells == 1) return work(BlockReader<1, false>{});
  if (cells == 4) return work(BlockReader<4, false>{});
  if (cells == 2) return slots == 8 ? work(BlockReader<2, true>{}) : work(BlockReader<2, false>{});
  return slots == 8 ? work(BlockReader<3, true>{}) : work(BlockReader<3, false>{});
}

}  // namespace
}  // namespace shapefit
