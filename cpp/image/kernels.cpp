#include "image/kernels.hpp"

#include <type_traits>

#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

// ITU-R BT.601, written so that a grey RGB pixel keeps its value exactly.
SHAPEFIT_INLINE float luma(float red, float green, float blue) {
  return green + 0.299F * (red - green) + 0.114F * (blue - green);
}

// Sums of small samples are exact in integers, and the narrowest that holds them is the fastest.
template <class Sample>
using Total = std::conditional_t<sizeof(Sample) == 1, std::uint16_t,
                                 std::conditional_t<sizeof(Sample) == 2, int, float>>;

// Writes `count` means of Rows x Columns samples that lie `step` bytes apart in a row.
template <class Sample, int Rows, int Columns>
SHAPEFIT_INLINE void average(const char* __restrict first, ptrdiff_t row_stride, ptrdiff_t step,
                             ptrdiff_t count, float* __restrict means) {
  for (ptrdiff_t index = 0; index < count; ++index) {
    Total<Sample> total = 0;
#pragma GCC unroll 9
    for (int tap = 0; tap < Rows * Columns; ++tap) {
      const ptrdiff_t at = tap / Columns * row_stride + (index * Columns + tap % Columns) * step;
      total += static_cast<Total<Sample>>(load<Sample>(first + at));
    }
    means[index] = static_cast<float>(total) * (1.0F / (Rows * Columns));
  }
}

// The same for adjacent samples, in runs that the compiler vectorises with no scalar tail.
template <class Sample, int Rows, int Columns>
SHAPEFIT_INLINE void average_adjacent(const char* first, ptrdiff_t row_stride, ptrdiff_t count,
                                      float* means) {
  constexpr ptrdiff_t kSize = sizeof(Sample);
  constexpr ptrdiff_t kRun = 32;
  if (count < kRun) return average<Sample, Rows, Columns>(first, row_stride, kSize, count, means);
  for (ptrdiff_t next = 0; next < count; next += kRun) {
    const ptrdiff_t index = min(next, count - kRun);
    average<Sample, Rows, Columns>(first + index * Columns * kSize, row_stride, kSize, kRun,
                                   means + index);
  }
}

SHAPEFIT_INLINE void mix_colours(const float* __restrict colours, ptrdiff_t pixel_step,
                                 ptrdiff_t channel_step, ptrdiff_t count, float* __restrict grey) {
  for (ptrdiff_t x = 0; x < count; ++x) {
    const float* pixel = colours + x * pixel_step;
    grey[x] = luma(pixel[0], pixel[channel_step], pixel[2 * channel_step]);
  }
}

// Interleaved colours are averaged down the rows, then mixed, then averaged along the row.
template <class Sample, int Factor, int Channels, int ChannelStep>
SHAPEFIT_INLINE void reduce_packed(const char* first, ptrdiff_t row_stride, ptrdiff_t width,
                                   float* line, float* row) {
  constexpr int kRed = ChannelStep < 0 ? 2 : 0;
  const ptrdiff_t count = Factor * width;
  float* colours = line + count;
  average_adjacent<Sample, Factor, 1>(first - kRed * sizeof(Sample), row_stride, Channels * count,
                                      colours);
  mix_colours(colours + kRed, Channels, ChannelStep, count, Factor == 1 ? row : line);
  if (Factor > 1) average_adjacent<float, 1, Factor>(reinterpret_cast<char*>(line), 0, width, row);
}

// A region's rows are too short for the processor to foresee them.
constexpr ptrdiff_t kRowsAhead = 3;
constexpr ptrdiff_t kCacheLine = 64;

SHAPEFIT_INLINE void prefetch(const char* first, ptrdiff_t bytes) {
  for (ptrdiff_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
}

// The branches differ in which strides are constants, which lets the compiler vectorise them.
template <class Sample, int Factor>
void reduce_by(const ImageView& source, const Plane& target, float* line) {
  constexpr ptrdiff_t kSize = sizeof(Sample);
  const ptrdiff_t width = target.width;
  const ptrdiff_t row_stride = source.row_stride;
  const ptrdiff_t step = source.pixel_stride;
  const auto is_packed = [&](int channels, ptrdiff_t channel_stride) {
    return source.channels == channels && step == channels * kSize &&
           source.channel_stride == channel_stride;
  };
  for (ptrdiff_t y = 0; y < target.height; ++y) {
    const char* first = source.data + y * Factor * row_stride;
    float* row = target.data + y * target.stride;
    if (y + kRowsAhead < target.height && step > 0 && step <= kCacheLine) {
      for (int ahead = 0; ahead < Factor; ++ahead) {
        prefetch(first + (kRowsAhead * Factor + ahead) * row_stride, width * Factor * step);
      }
    }
    const auto average_channel = [&](int channel, float* means) {
      const char* start = first + channel * source.channel_stride;
      if (step == kSize) {
        average_adjacent<Sample, Factor, Factor>(start, row_stride, width, means);
      } else {
        average<Sample, Factor, Factor>(start, row_stride, step, width, means);
      }
    };
    if (source.channels < 3) {
      average_channel(0, row);
    } else if (is_packed(3, kSize)) {
      reduce_packed<Sample, Factor, 3, 1>(first, row_stride, width, line, row);
    } else if (is_packed(3, -kSize)) {  // BGR seen through [..., ::-1]
      reduce_packed<Sample, Factor, 3, -1>(first, row_stride, width, line, row);
    } else if (is_packed(4, kSize)) {
      reduce_packed<Sample, Factor, 4, 1>(first, row_stride, width, line, row);
    } else {
      for (int channel = 0; channel < 3; ++channel) average_channel(channel, line + channel * width);
      mix_colours(line, 1, width, width, row);
    }
  }
}

template <class Sample>
void reduce_samples(const ImageView& source, int factor, const Plane& target, float* line) {
  constexpr decltype(&reduce_by<Sample, 1>) kByFactor[kMaxReduction] = {
      reduce_by<Sample, 1>, reduce_by<Sample, 2>, reduce_by<Sample, 3>};
  kByFactor[factor - 1](source, target, line);
}

void reduce(const ImageView& source, int factor, const Plane& target, float* line) {
  constexpr decltype(&reduce) kByPixelType[] = {
      reduce_samples<std::uint8_t>, reduce_samples<std::uint16_t>, reduce_samples<std::int16_t>,
      reduce_samples<std::int32_t>, reduce_samples<std::int64_t>,  reduce_samples<float>,
      reduce_samples<double>};
  kByPixelType[static_cast<int>(source.type)](source, factor, target, line);
}

struct Neighbours {
  Floats left;
  Floats right;
};

// Reads two adjacent pixels for each lane in one load, which is faster than a gather.
SHAPEFIT_INLINE Neighbours load_neighbours(const float* pixels, const std::int32_t* offsets) {
  using Pairs = double __attribute__((vector_size(sizeof(Floats))));
  Pairs low{};
  Pairs high{};
  for (int pair = 0; pair < kLanes / 2; ++pair) {
    const int lane = pair / 2 * 4 + pair % 2;
    low[pair] = load<double>(pixels + offsets[lane]);
    high[pair] = load<double>(pixels + offsets[lane + 2]);
  }
  const auto first = load<Floats>(&low);
  const auto second = load<Floats>(&high);
  return {pick_in_fours<0, 2>(first, second), pick_in_fours<1, 3>(first, second)};
}

void warp(const Plane& source, const Similarity& source_from_target, const Plane& target) {
  const auto [a, b, shift_x, shift_y] = source_from_target;
  const Floats last_x = splat(static_cast<float>(source.width - 1));
  const Floats last_y = splat(static_cast<float>(source.height - 1));
  const auto stride = static_cast<std::int32_t>(source.stride);
  const float* upper = source.data;
  const float* lower = source.data + stride;
  // Addresses are worked out a run ahead of the loads, so that they need not be pulled from
  // vector registers one by one.
  constexpr int kRun = 128;
  alignas(Floats) std::int32_t offsets[kRun];
  alignas(Floats) float across[kRun];
  alignas(Floats) float down[kRun];
  for (int y = 0; y < target.height; ++y) {
    const auto row_x = static_cast<float>(shift_x - b * y);
    const auto row_y = static_cast<float>(shift_y + a * y);
    for (int begin = 0; begin < target.width; begin += kRun) {
      const int count = min(kRun, target.width - begin);
      Floats columns = lane_numbers<Floats>() + static_cast<float>(begin);
      for (int x = 0; x < count; x += kLanes, columns += kLanes) {
        const Floats at_x = clamp(static_cast<float>(a) * columns + row_x, Floats{}, last_x);
        const Floats at_y = clamp(static_cast<float>(b) * columns + row_y, Floats{}, last_y);
        const Ints left = truncate(min(at_x, last_x - 1));
        const Ints top = truncate(min(at_y, last_y - 1));
        store(offsets + x, top * stride + left);
        store(across + x, at_x - to_floats(left));
        store(down + x, at_y - to_floats(top));
      }
      float* row = target.data + y * target.stride + begin;
      for (int x = 0; x < count; x += kLanes) {
        const Neighbours above = load_neighbours(upper, offsets + x);
        const Neighbours below = load_neighbours(lower, offsets + x);
        const auto fraction = load<Floats>(across + x);
        const Floats top = above.left + fraction * (above.right - above.left);
        const Floats bottom = below.left + fraction * (below.right - below.left);
        store(row + x, top + load<Floats>(down + x) * (bottom - top));
      }
    }
  }
}

ValueRange value_range(const Plane& plane) {
  const int width = plane.width;
  const Floats corner = splat(plane.data[0]);
  Floats lowest = corner;
  Floats highest = corner;
  Floats zero_if_finite{};
  for (ptrdiff_t y = 0; y < plane.height; ++y) {
    for (int x = 0; x < width; x += kLanes) {
      auto values = load<Floats>(plane.data + y * plane.stride + x);
      if (x + kLanes > width) {
        values = lane_numbers<Floats>() < static_cast<float>(width - x) ? values : corner;
      }
      lowest = min(values, lowest);
      highest = max(values, highest);
      zero_if_finite += values * 0.0F;
    }
  }
  ValueRange range{lowest[0], highest[0], sum(zero_if_finite) == 0};
  for (int lane = 1; lane < kLanes; ++lane) {
    range.lowest = min(range.lowest, lowest[lane]);
    range.highest = max(range.highest, highest[lane]);
  }
  return range;
}

}  // namespace

template <>
const ImageKernels& kernel_table<ImageKernels, kUnitSet>() {
  static constexpr ImageKernels kTable{reduce, warp, value_range};
  return kTable;
}

}  // namespace shapefit
