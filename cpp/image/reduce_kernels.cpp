#include "image/reduce_kernels.hpp"

#include <type_traits>

#include "image/reduce_bytes.hpp"
#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

// Written so that a grey RGB pixel keeps its value exactly.
template <class Real>
SHAPEFIT_INLINE Real luma(Real red, Real green, Real blue) {
  constexpr float kPart = 1.0F / kWhite;
  return green + kLuma[0] * kPart * (red - green) + kLuma[2] * kPart * (blue - green);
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

// The same for samples `Spacing` apart, in runs that the compiler vectorises with no scalar tail.
template <class Sample, int Rows, int Columns, int Spacing = 1, int Run = 32>
SHAPEFIT_INLINE void average_adjacent(const char* first, ptrdiff_t row_stride, ptrdiff_t count,
                                      float* means) {
  constexpr ptrdiff_t kStep = Spacing * sizeof(Sample);
  if (count < Run) {
    if constexpr (Run > 16) {
      return average_adjacent<Sample, Rows, Columns, Spacing, 16>(first, row_stride, count, means);
    }
    return average<Sample, Rows, Columns>(first, row_stride, kStep, count, means);
  }
  for (ptrdiff_t next = 0; next < count; next += Run) {
    const ptrdiff_t index = min(next, count - Run);
    average<Sample, Rows, Columns>(first + index * Columns * kStep, row_stride, kStep, Run,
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

SHAPEFIT_INLINE void prefetch(const char* first, ptrdiff_t bytes) {
  for (ptrdiff_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
}

// Calls reduce_run(first, count, means) for runs of squares along each row. The runs are short
// enough for the processor to work on one while it fetches the pixels of a later one.
template <class ReduceRun>
SHAPEFIT_INLINE void for_runs(const ImageView& source, int factor, const Plane& target,
                              const ReduceRun& reduce_run) {
  constexpr int kRunBytes = 255;
  const ptrdiff_t row_stride = source.row_stride;
  const ptrdiff_t period = factor * source.pixel_stride;
  const bool fetches = period > 0 && period <= factor * kCacheLine;
  const auto [data, width, height, stride] = target;
  const ptrdiff_t run =
      fetches ? round_up(1 + kRunBytes / static_cast<int>(period), kMaxLanes) : width;
  for (ptrdiff_t y = 0; y < height; ++y) {
    for (ptrdiff_t x = 0, count = 0; x < width; x += count) {
      count = width - x < run + kMaxLanes ? width - x : run;
      const char* first = source.data + y * factor * row_stride + x * period;
      for (int ahead = 0; ahead < factor && fetches && y + kRowsAhead < height; ++ahead) {
        prefetch(first + (kRowsAhead * factor + ahead) * row_stride, count * period);
      }
      reduce_run(first, count, data + y * stride + x);
    }
  }
}

template <int Factor, int Squares, int Taps>
bool try_windows(const ImageView& source, const Plane& target) {
  using Reducer = ByteReducer<Factor, Squares, Taps>;
  if (!Reducer::suits(source)) return false;
  const Reducer reducer(source);
  const auto [data, width, height, stride] = target;
  for (ptrdiff_t y = 0; y < height; ++y) reducer.reduce_row(y, width, data + y * stride);
  return true;
}

// Returns false for the layouts on which plain loops do better.
template <int Factor>
bool reduce_bytes(const ImageView& source, const Plane& target) {
  const bool is_grey = source.channels < 3;
  if (is_grey && (!kPicksBytes || Factor * source.pixel_stride == 1)) return false;
  return try_windows<Factor, 4, Factor>(source, target) ||
         try_windows<Factor, 2, Factor>(source, target) ||
         try_windows<Factor, 1, Factor>(source, target) ||
         (!is_grey && try_windows<Factor, 1, 1>(source, target));
}

// The branches differ in which strides are constants, which lets the compiler vectorise them.
template <class Sample, int Factor>
void reduce_by(const ImageView& source, const Plane& target, float* line) {
  constexpr ptrdiff_t kSize = sizeof(Sample);
  if (kSize == 1 && reduce_bytes<Factor>(source, target)) return;
  const ptrdiff_t row_stride = source.row_stride;
  const ptrdiff_t step = source.pixel_stride;
  const auto average_channel = [&](const char* first, ptrdiff_t width,
                                   float* means) __attribute__((always_inline)) {
    if (step == kSize) {
      average_adjacent<Sample, Factor, Factor, 1>(first, row_stride, width, means);
    } else if (Factor == 2 && step == 2 * kSize) {
      average_adjacent<Sample, Factor, Factor, 2>(first, row_stride, width, means);
    } else {
      average<Sample, Factor, Factor>(first, row_stride, step, width, means);
    }
  };
  if (source.channels < 3) return for_runs(source, Factor, target, average_channel);

  const auto is_packed = [&](int channels, ptrdiff_t channel_stride) {
    return kSize > 1 && source.channels == channels && step == channels * kSize &&
           source.channel_stride == channel_stride;
  };
  for_runs(source, Factor, target, [&](const char* first, ptrdiff_t width, float* row) {
    if (is_packed(3, kSize)) {
      reduce_packed<Sample, Factor, 3, 1>(first, row_stride, width, line, row);
    } else if (is_packed(3, -kSize)) {  // BGR seen through [..., ::-1]
      reduce_packed<Sample, Factor, 3, -1>(first, row_stride, width, line, row);
    } else if (is_packed(4, kSize)) {
      reduce_packed<Sample, Factor, 4, 1>(first, row_stride, width, line, row);
    } else {
      for (int channel = 0; channel < 3; ++channel) {
        average_channel(first + channel * source.channel_stride, width, line + channel * width);
      }
      mix_colours(line, 1, width, width, row);
    }
  });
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

// The floats are only moved, so they pass through the vectors of shorts as bits.
void transpose(const Plane& source, const Plane& target) {
  constexpr int kSide = sizeof(Group) / sizeof(float);
  for (ptrdiff_t x = 0; x < source.width; x += kLanes) {
    const ptrdiff_t count = source.width - x;
    for (ptrdiff_t y = 0; y < source.height; y += kSide) {
      Shorts rows[kSide];
      for (int row = 0; row < kSide; ++row) {
        const ptrdiff_t within = min<ptrdiff_t>(y + row, source.height - 1);
        rows[row] = load<Shorts>(source.data + within * source.stride + x);
      }
      transpose_groups<std::uint32_t>(rows);
#pragma GCC unroll 16
      for (int column = 0; column < kLanes; ++column) {
        if (column == count) break;
        store(target.data + (x + column) * target.stride + y,
              group_of(rows[column % kSide], column / kSide));
      }
    }
  }
}

}  // namespace

template <>
const ReduceKernels& kernel_table<ReduceKernels, kUnitSet>() {
  static constexpr ReduceKernels kTable{reduce, transpose};
  return kTable;
}

}  // namespace shapefit
