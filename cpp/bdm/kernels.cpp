// The weak classifiers and their derivatives. One lane is one
// classifier.
//
// The paper takes the block h at a whole pixel, and its derivative as the central difference of the
// raw histogram (Equation 12), which leaves out the normalisation. Here h is the quadratic B-spline
// of the normalised blocks on a lattice. At a lattice point its derivative is a central difference,
// normalisation included; in between, F and dF/dp are continuous, so rounding cannot tip a fit.

#include "bdm/kernels.hpp"

#include "hog/block.hpp"
#include "platform/simd.hpp"

namespace shapefit::bdm {
namespace {

using std::ptrdiff_t;

// A window's points are numbered 3 * row + column.
constexpr int kWindow = 9;

// For each move of a window, the points that enter it. A move beyond one step renews them all.
struct Entering {
  using Points = std::uint8_t __attribute__((vector_size(16)));
  static constexpr int kJump = kWindow;

  std::uint8_t points[kWindow + 1][sizeof(Points)] = {};
  int counts[kWindow + 1] = {};

  constexpr Entering() {
    for (int move = 0; move <= kJump; ++move) {
      for (int point = 0; point < kWindow; ++point) {
        const bool new_column = move % 3 != 1 && point % 3 == move % 3;
        const bool new_row = move / 3 != 1 && point / 3 == move / 3;
        if (move == kJump || new_column || new_row) points[move][counts[move]++] = point;
      }
    }
  }
};

// Slides three values by -1, 0 or 1 places. The one that enters is left stale.
SHAPEFIT_INLINE void slide(Ints move, float* values, ptrdiff_t stride) {
  const auto before = load<Floats>(values);
  const auto middle = load<Floats>(values + stride);
  const auto after = load<Floats>(values + 2 * stride);
  store(values, move > 0 ? middle : before);
  store(values + stride, move > 0 ? after : (move < 0 ? before : middle));
  store(values + 2 * stride, move < 0 ? middle : after);
}

// Centres the windows of kLanes classifiers on the lattice points (x, y), and reads the blocks that
// enter them. The work is listed first and finished last, so that the loop over blocks has neither
// a branch nor a long chain of latencies.
template <class Reader>
SHAPEFIT_INLINE void move_windows(const HistogramView& histogram, const ClassifierView& classifiers,
                                  ptrdiff_t first, Ints x, Ints y, const ProjectionCache& cache) {
  const ptrdiff_t padded = classifiers.padded;
  const Ints move_x = x - load<Ints>(cache.centres + first);
  const Ints move_y = y - load<Ints>(cache.centres + padded + first);
  const Ints jumps = (move_x < -1) | (move_x > 1) | (move_y < -1) | (move_y > 1);
  const Ints moves = jumps ? Entering::kJump : 3 * move_y + move_x + 4;

  // An entry of the list is 16 * lane + point.
  static constexpr Entering kEntering;
  std::uint8_t list[std::size_t{kWindow} * kLanes + sizeof(Entering::Points)];
  int count = 0;
  for (int lane = 0; lane < min<ptrdiff_t>(kLanes, classifiers.count - first); ++lane) {
    const auto points = load<Entering::Points>(kEntering.points[moves[lane]]);
    store(list + count, points + static_cast<std::uint8_t>(16 * lane));
    count += kEntering.counts[moves[lane]];
  }
  if (count == 0) return;

  store(cache.centres + first, x);
  store(cache.centres + padded + first, y);
  float* projections = cache.projections + first;
  for (int row = 0; row < 3; ++row) slide(move_x, projections + 3 * padded * row, padded);
  for (int column = 0; column < 3; ++column) {
    slide(move_y, projections + padded * column, 3 * padded);
  }

  const auto widths = load<Ints>(classifiers.cell_sizes + first);
  const auto heights = load<Ints>(classifiers.cell_sizes + padded + first);
  typename Reader::template Borders<Ints> columns[3];
  typename Reader::template Borders<Ints> rows[3];
  for (int line = 0; line < 3; ++line) {
    columns[line] = Reader::columns(histogram, (x + line - 1) * classifiers.stride, widths);
    rows[line] = Reader::rows(histogram, (y + line - 1) * classifiers.stride, heights);
  }
  BinFloats products[kWindow * kLanes];
  BinFloats squares[kWindow * kLanes];
  for (int entry = 0; entry < count; ++entry) {
    const unsigned lane = list[entry] / 16;
    const unsigned point = list[entry] % 16;
    const float* beta = classifiers.betas + (first + lane) * Reader::length(histogram);
    BinFloats product{};
    BinFloats square{};
    Reader::read(histogram, columns[point % 3].lane(lane), rows[point / 3].lane(lane),
                 [&](int at, BinFloats cell) {
                   product += cell * load<BinFloats>(beta + at);
                   square += cell * cell;
                 });
    products[entry] = product;
    squares[entry] = square;
  }
  const Floats floors = Reader::epsilon_squared(histogram, to_floats(widths * heights));
  for (int entry = 0; entry < count; ++entry) {
    const unsigned lane = list[entry] / 16;
    projections[list[entry] % 16 * padded + lane] =
        sum(products[entry]) / __builtin_sqrtf(sum(squares[entry]) + floors[lane]);
  }
}

struct Spline {
  Floats value;
  Floats slope;
};

// The quadratic B-spline of three values, at `offset` from the middle one (-1/2 to 1/2).
SHAPEFIT_INLINE Spline spline(Floats before, Floats middle, Floats after, Floats offset) {
  const Floats difference = 0.5F * (after - before);
  const Floats curvature = (after - middle) - (middle - before);
  return {middle + offset * difference + (0.125F + 0.5F * offset * offset) * curvature,
          difference + offset * curvature};
}

SHAPEFIT_INLINE Ints nearest(Floats positions) { return nodes_below(positions + 0.5F); }

// Equations 8 and 9, up to the Jacobian of the warp. With e_m = beta_m . h - t_m,
//   F = sum_m (2 / pi) atan(e_m)   and   dF/dx_m = (2 / pi) (de_m/dx_m) / (1 + e_m^2).
float classify(const HistogramView& histogram, const ClassifierView& classifiers,
               const float* positions, const ProjectionCache& cache, float* slopes) {
  const ptrdiff_t padded = classifiers.padded;
  with_reader(classifiers.cells, histogram.slots, [&](auto reader) {
    for (ptrdiff_t first = 0; first < classifiers.count; first += kLanes) {
      move_windows<decltype(reader)>(histogram, classifiers, first,
                                     nearest(load<Floats>(positions + first)),
                                     nearest(load<Floats>(positions + padded + first)), cache);
    }
  });
  Floats total{};
  for (ptrdiff_t first = 0; first < padded; first += kLanes) {
    const auto x = load<Floats>(positions + first);
    const auto y = load<Floats>(positions + padded + first);
    const Floats across = x - to_floats(nearest(x));
    const Floats down = y - to_floats(nearest(y));
    Spline rows[3];
    for (int row = 0; row < 3; ++row) {
      const float* values = cache.projections + 3 * padded * row + first;
      rows[row] = spline(load<Floats>(values), load<Floats>(values + padded),
                         load<Floats>(values + 2 * padded), across);
    }
    const auto [projection, e_by_y] = spline(rows[0].value, rows[1].value, rows[2].value, down);
    const Floats e_by_x = spline(rows[0].slope, rows[1].slope, rows[2].slope, down).value;
    const Floats e = projection - load<Floats>(classifiers.thresholds + first);
    const Floats angle = first_quadrant_angle(splat(1), abs(e));
    total += e < 0 ? -angle : (e > 0 ? angle : Floats{});
    const Floats steepness = (2 / kPi) / (1 + e * e);
    store(slopes + first, steepness * e_by_x);
    store(slopes + padded + first, steepness * e_by_y);
  }
  return 2 / kPi * sum(total);
}

}  // namespace
}  // namespace shapefit::bdm

namespace shapefit {

template <>
const bdm::BdmKernels& kernel_table<bdm::BdmKernels, kUnitSet>() {
  static constexpr bdm::BdmKernels kTable{bdm::classify};
  return kTable;
}

}  // namespace shapefit
