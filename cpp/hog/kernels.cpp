#include "hog/kernels.hpp"

#include "hog/block.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

// Writes each pixel's vote and its orientation, from 0 to `bins`, and returns the votes' total.
// Gradients are central differences, with the plane's edge repeated.
SHAPEFIT_INLINE float orient_row(const Plane& plane, int y, float gain,
                                 const HistogramOptions& options, float* votes,
                                 float* orientations) {
  const int width = plane.width;
  const float* row = plane.data + y * plane.stride;
  const float* above = plane.data + max(y - 1, 0) * plane.stride;
  const float* below = plane.data + min(y + 1, plane.height - 1) * plane.stride;
  const bool is_signed = options.signed_gradients;
  const bool takes_root = options.root_magnitudes;
  const auto bins = static_cast<float>(options.bins);
  const float bins_per_radian = bins / (is_signed ? 2 * kPi : kPi);
  const auto last = static_cast<float>(width - 1);
  Floats total{};
  Floats columns = lane_numbers<Floats>();
  for (int x = 0; x < width; x += kLanes, columns += kLanes) {
    auto left = load<Floats>(row + x - 1);
    auto right = load<Floats>(row + x + 1);
    Floats by_y = gain * (load<Floats>(below + x) - load<Floats>(above + x));
    if (x == 0) left = columns > 0 ? left : load<Floats>(row);
    if (x + kLanes >= width) {
      right = columns < last ? right : splat(row[width - 1]);
      left = columns <= last ? left : right;
      by_y = columns <= last ? by_y : Floats{};
    }
    const Floats by_x = gain * (right - left);

    Floats vote = sqrt(by_x * by_x + by_y * by_y);
    if (takes_root) vote = sqrt(vote);
    vote *= kVoteUnit;
    total += vote;
    store(votes + x, vote);

    Floats angle = first_quadrant_angle(abs(by_x), abs(by_y));
    angle = by_x < 0 ? kPi - angle : angle;
    const Floats orientation = angle * bins_per_radian;
    store(orientations + x, by_y < 0 ? bins - orientation : orientation);
  }
  return sum(total);
}

// Adds one row of nodes. A vote is shared linearly between the two nearest bins.
template <int Pitch>
SHAPEFIT_INLINE void accumulate_row(const float* lines, ptrdiff_t line_stride, ptrdiff_t nodes,
                                    int bins, const std::uint32_t* above, std::uint32_t* row) {
  const int slots = round_up(bins, 8);
  const auto turn = static_cast<float>(bins);
  for (int bin = 0; bin < slots; bin += kBinLanes) {
    const BinFloats centres = lane_numbers<BinFloats>() + static_cast<float>(bin);
    const BinCounts is_bin = __builtin_convertvector(centres < turn, BinCounts);
    BinCounts running{};
    store(row + bin, running);
    for (ptrdiff_t node = 0; node < nodes; ++node) {
      BinFloats shares = BinFloats{} + 0.5F;
#pragma GCC unroll 4
      for (int pixel = 0; pixel < Pitch * Pitch; ++pixel) {
        const float* vote = lines + pixel / Pitch * 2 * line_stride + node * Pitch + pixel % Pitch;
        // The distance round the circle is turn / 2 - |distance - turn / 2|.
        const BinFloats opposition = abs(abs(centres - vote[line_stride]) - turn / 2);
        shares += *vote * positive_part(opposition - (turn / 2 - 1));
      }
      running += __builtin_convertvector(__builtin_convertvector(shares, BinInts), BinCounts);
      const ptrdiff_t at = (node + 1) * slots + bin;
      store(row + at, load<BinCounts>(above + at) + (running & is_bin));
    }
  }
}

template <int Pitch>
double integrate_with_pitch(const Plane& plane, float gain, const HistogramOptions& options,
                            std::uint32_t* sums, float* lines) {
  const ptrdiff_t nodes = plane.width / Pitch;
  const ptrdiff_t row_length = (nodes + 1) * round_up(options.bins, 8);
  __builtin_memset(sums, 0, row_length * sizeof *sums);
  double total = 0;
  for (int y = 0; y + Pitch <= plane.height; y += Pitch, sums += row_length) {
    for (int line = 0; line < Pitch; ++line) {
      float* votes = lines + 2 * plane.stride * line;
      total += orient_row(plane, y + line, gain, options, votes, votes + plane.stride);
    }
    accumulate_row<Pitch>(lines, plane.stride, nodes, options.bins, sums, sums + row_length);
  }
  return total;
}

double integrate(const Plane& plane, float gain, const HistogramOptions& options,
                 std::uint32_t* sums, float* lines) {
  static_assert(kMaxPitch == 2);
  return options.pitch == 1 ? integrate_with_pitch<1>(plane, gain, options, sums, lines)
                            : integrate_with_pitch<2>(plane, gain, options, sums, lines);
}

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
  static constexpr HogKernels kTable{integrate, describe, gather_blocks};
  return kTable;
}

}  // namespace shapefit
