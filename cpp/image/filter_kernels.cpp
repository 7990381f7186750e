#include "image/filter_kernels.hpp"

#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

SHAPEFIT_INLINE const float* row_of(const Plane& plane, int y) {
  return plane.data + clamp(y, 0, plane.height - 1) * plane.stride;
}

SHAPEFIT_INLINE void repeat_ends(float* line, int width, int reach) {
  for (int step = 1; step <= reach; ++step) {
    line[-step] = line[0];
    line[width - 1 + step] = line[width - 1];
  }
}

void smooth(const Plane& source, const float* taps, int radius, const Plane& target, float* line) {
  const int width = source.width;
  line += radius;
  for (int y = 0; y < source.height; ++y) {
    for (int x = 0; x < width; x += kLanes) {
      Floats total = taps[0] * load<Floats>(row_of(source, y) + x);
      for (int step = 1; step <= radius; ++step) {
        total += taps[step] * (load<Floats>(row_of(source, y - step) + x) +
                               load<Floats>(row_of(source, y + step) + x));
      }
      store(line + x, total);
    }
    repeat_ends(line, width, radius);
    for (int x = 0; x < width; x += kLanes) {
      Floats total = taps[0] * load<Floats>(line + x);
      for (int step = 1; step <= radius; ++step) {
        total += taps[step] * (load<Floats>(line + x - step) + load<Floats>(line + x + step));
      }
      store(target.data + y * target.stride + x, total);
    }
  }
}

// Writes one row's gradient lengths, with a zero on either side, and returns their sum. Into
// `offsets` goes the x of the neighbour below that lies across the edge, or 2 if they lie sideways.
SHAPEFIT_INLINE float sobel_row(const Plane& source, int y, float* sums, float* differences,
                                float* lengths, float* offsets) {
  const int width = source.width;
  for (int x = 0; x < width; x += kLanes) {
    const auto above = load<Floats>(row_of(source, y - 1) + x);
    const auto below = load<Floats>(row_of(source, y + 1) + x);
    store(sums + x, above + below + 2 * load<Floats>(row_of(source, y) + x));
    store(differences + x, below - above);
  }
  repeat_ends(sums, width, 1);
  repeat_ends(differences, width, 1);
  constexpr float kTanOfHalfSector = 0.41421356F;
  Floats total{};
  for (int x = 0; x < width; x += kLanes) {
    const Floats by_x = load<Floats>(sums + x + 1) - load<Floats>(sums + x - 1);
    const Floats by_y = load<Floats>(differences + x - 1) + load<Floats>(differences + x + 1) +
                        2 * load<Floats>(differences + x);
    const auto inside = lane_numbers<Floats>() < static_cast<float>(width - x);
    const Floats length = inside ? sqrt(by_x * by_x + by_y * by_y) : Floats{};
    Floats offset = by_x * by_y < 0 ? splat(-1) : splat(1);
    offset = abs(by_x) < kTanOfHalfSector * abs(by_y) ? Floats{} : offset;
    store(offsets + x, abs(by_y) < kTanOfHalfSector * abs(by_x) ? splat(2) : offset);
    store(lengths + x, length);
    total += length;
  }
  lengths[-1] = lengths[width] = 0;
  return sum(total);
}

double ridges(const Plane& source, const Plane& target, float* lines) {
  const ptrdiff_t pitch = source.stride + kMaxLanes;
  __builtin_memset(lines, 0, 8 * pitch * sizeof *lines);
  const auto line = [&](ptrdiff_t number) { return lines + number * pitch + 1; };
  const auto lengths = [&](int y) { return line(y < 0 || y >= source.height ? 3 : y % 3); };
  const auto offsets = [&](int y) { return line(4 + y % 2); };
  double total = sobel_row(source, 0, line(6), line(7), lengths(0), offsets(0));
  for (int y = 0; y < source.height; ++y) {
    if (y + 1 < source.height) {
      total += sobel_row(source, y + 1, line(6), line(7), lengths(y + 1), offsets(y + 1));
    }
    for (int x = 0; x < source.width; x += kLanes) {
      const auto offset = load<Floats>(offsets(y) + x);
      const auto neighbour = [&](int way) {
        const float* row = lengths(y + way) + x;
        Floats value = offset > 0 ? load<Floats>(row + way) : load<Floats>(row - way);
        value = offset == 0 ? load<Floats>(row) : value;
        return offset > 1 ? load<Floats>(lengths(y) + x + way) : value;
      };
      // Of two equal neighbours the first wins, so that an edge stays one pixel wide.
      const auto length = load<Floats>(lengths(y) + x);
      const auto is_ridge = (length > neighbour(-1)) & (length >= neighbour(1));
      store(target.data + y * target.stride + x, is_ridge ? length : Floats{});
    }
  }
  return total;
}

void liken(const Plane& source, const float* patch, int width, int height, const Plane& target) {
  constexpr int kWays = 4;  // sums in flight
  float energy = 1e-30F;
  for (int tap = 0; tap < width * height; ++tap) energy += patch[tap] * patch[tap];
  const float share = 1 / static_cast<float>(width * height);
  for (int top = 0; top < target.height; top += kWays) {
    for (int x = 0; x < target.width; x += kLanes) {
      const float* corners[kWays];
      for (int way = 0; way < kWays; ++way) {
        corners[way] = source.data + min(top + way, target.height - 1) * source.stride + x;
      }
      Floats products[kWays] = {};
      Floats sums[kWays] = {};
      Floats squares[kWays] = {};
      for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
#pragma GCC unroll 4
          for (int way = 0; way < kWays; ++way) {
            const auto values = load<Floats>(corners[way] + row * source.stride + column);
            products[way] += patch[row * width + column] * values;
            sums[way] += values;
            squares[way] += values * values;
          }
        }
      }
      for (int way = 0; way < min(kWays, target.height - top); ++way) {
        const Floats spread = positive_part(squares[way] - share * sums[way] * sums[way]);
        store(target.data + (top + way) * target.stride + x, 2 * products[way] / (spread + energy));
      }
    }
  }
}

}  // namespace

template <>
const FilterKernels& kernel_table<FilterKernels, kUnitSet>() {
  static constexpr FilterKernels kTable{smooth, ridges, liken};
  return kTable;
}

}  // namespace shapefit
