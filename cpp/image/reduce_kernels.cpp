#include "image/reduce_kernels.hpp"

#include <type_traits>

#include "platform/simd.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

// ITU-R BT.601, written so that a grey RGB pixel keeps its value exactly.
template <class Real>
SHAPEFIT_INLINE Real luma(Real red, Real green, Real blue) {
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

template <int... Groups>
SHAPEFIT_INLINE Floats load_fours(const char* first, ptrdiff_t step,
                                  std::integer_sequence<int, Groups...>) {
  __extension__ using Four = __int128;
  using Fours = Four __attribute__((vector_size(sizeof(Floats))));
  const Fours fours{load<Four>(first + Groups * step)...};
  return load<Floats>(&fours);
}

struct MiddleSwapped {
  static constexpr int source(int lane, int) { return lane / 4 * 4 + lane % 2 * 2 + lane / 2 % 2; }
};

// Words that lie `step` bytes apart. If Step is 6 or 12, it is `step`, and one load takes two words
// that are 12 apart. With 6, the middle two of each four then come swapped.
template <int Step>
SHAPEFIT_INLINE Ints load_words(const char* first, ptrdiff_t step) {
  if constexpr (Step == 0) return load_spaced<Ints>(first, step);
  constexpr std::make_integer_sequence<int, kLanes / 4> kGroups;
  const Floats words =
      pick_in_fours<0, 3>(load_fours(first, 4 * step, kGroups),
                          load_fours(first + (Step == 6 ? 6 : 24), 4 * step, kGroups));
  return load<Ints>(&words);
}

// Reduces colours of three adjacent bytes, `step` apart, of which `first` is the lowest. Each is
// read as one word, so `count` must leave out the row's pixel at the highest address.
template <int Factor, int Step = 0>
SHAPEFIT_INLINE void reduce_bytes(const char* first, ptrdiff_t row_stride, ptrdiff_t step,
                                  bool red_first, ptrdiff_t count, float* row) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  for (ptrdiff_t next = 0; next < count; next += kLanes) {
    const ptrdiff_t x = min(next, count - kLanes);
    Ints outer{};  // the sums of the first and third bytes, in 16 bits each
    Ints middle{};
#pragma GCC unroll 1
    for (int y = 0; y < Factor; ++y) {
#pragma GCC unroll 3
      for (int tap = 0; tap < Factor; ++tap) {
        const char* pixel = first + y * row_stride + (x * Factor + tap) * step;
        const Ints words = load_words<Step * Factor>(pixel, Factor * step);
        outer += words & 0xFF00FF;
        middle += words & 0xFF00;
      }
    }
    const Floats low = to_floats(outer & 0xFFFF);
    const Floats high = to_floats(outer >> 16);
    const Floats sums =
        luma(red_first ? low : high, to_floats(middle >> 8), red_first ? high : low);
    const Floats means = sums * (1.0F / (Factor * Factor));
    store(row + x, Step * Factor == 6 ? shuffle<MiddleSwapped>(means, means) : means);
  }
}

template <int Half>
struct Zipped {
  static constexpr int source(int lane, int lanes) {
    return lane % 2 * lanes + Half * lanes / 2 + lane / 2;
  }
};

// Means of 2 x 2 grey bytes that lie `Step` apart in a row, with two sums in each word. It reads up
// to Step - 1 bytes beyond the last.
template <int Step>
SHAPEFIT_INLINE void halve_bytes(const char* first, ptrdiff_t row_stride, ptrdiff_t count,
                                 float* row) {
  constexpr ptrdiff_t kRun = 2 * kLanes / Step;
  constexpr int kEven = 0xFF00FF;
  for (ptrdiff_t next = 0; next < count; next += kRun) {
    const ptrdiff_t x = min(next, count - kRun);
    const auto upper = load<Ints>(first + 2 * Step * x);
    const auto lower = load<Ints>(first + 2 * Step * x + row_stride);
    Ints sums = (upper & kEven) + (lower & kEven);
    if constexpr (Step == 1) {
      sums += (upper >> 8 & kEven) + (lower >> 8 & kEven);
      const Floats left = 0.25F * to_floats(sums & 0xFFFF);
      const Floats right = 0.25F * to_floats(sums >> 16);
      store(row + x, shuffle<Zipped<0>>(left, right));
      store(row + x + kLanes, shuffle<Zipped<1>>(left, right));
    } else {
      store(row + x, 0.25F * to_floats((sums & 0xFFFF) + (sums >> 16)));
    }
  }
}

// A region's rows are too short for the processor to foresee them.
constexpr ptrdiff_t kRowsAhead = 3;
constexpr ptrdiff_t kCacheLine = 64;

SHAPEFIT_INLINE void prefetch(const char* first, ptrdiff_t bytes) {
  for (ptrdiff_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
}

// Grey pixels side by side, or at every second place, are the commonest case. Returns false for
// the others.
template <class Sample, int Factor>
SHAPEFIT_INLINE bool reduce_plain_grey(const ImageView& source, const Plane& target) {
  const ptrdiff_t width = target.width;
  const ptrdiff_t row_stride = source.row_stride;
  const ptrdiff_t step = source.pixel_stride;
  const auto for_rows = [&](const auto& reduce_row) __attribute__((always_inline)) {
    const char* first = source.data;
    float* row = target.data;
    for (int left = target.height; left > 0; --left) {
      for (int ahead = 0; ahead < Factor && left > kRowsAhead; ++ahead) {
        prefetch(first + (kRowsAhead * Factor + ahead) * row_stride, width * Factor * step);
      }
      reduce_row(first, row);
      first += Factor * row_stride;
      row += target.stride;
    }
    return true;
  };
  if (source.channels > 2) return false;
  if (sizeof(Sample) == 1 && Factor == 2 && width > 2 * kLanes && (step == 1 || step == 2)) {
    return for_rows([&](const char* first, float* row) {
      if (step == 1) return halve_bytes<1>(first, row_stride, width, row);
      halve_bytes<2>(first, row_stride, width - 1, row);
      average<Sample, 2, 2>(first + 4 * (width - 1), row_stride, 2, 1, row + width - 1);
    });
  }
  return step == sizeof(Sample) && for_rows([&](const char* first, float* row) {
           average_adjacent<Sample, Factor, Factor>(first, row_stride, width, row);
         });
}

// The branches differ in which strides are constants, which lets the compiler vectorise them.
template <class Sample, int Factor>
void reduce_by(const ImageView& source, const Plane& target, float* line) {
  if (reduce_plain_grey<Sample, Factor>(source, target)) return;
  constexpr ptrdiff_t kSize = sizeof(Sample);
  const ptrdiff_t width = target.width;
  const ptrdiff_t row_stride = source.row_stride;
  const ptrdiff_t step = source.pixel_stride;
  const auto is_packed = [&](int channels, ptrdiff_t channel_stride) {
    return source.channels == channels && step == channels * kSize &&
           source.channel_stride == channel_stride;
  };
  const bool has_byte_colours = kSize == 1 && width > kMaxLanes && (step >= 3 || step <= -3) &&
                                (source.channel_stride == 1 || source.channel_stride == -1);
  for (ptrdiff_t y = 0; y < target.height; ++y) {
    const char* first = source.data + y * Factor * row_stride;
    float* row = target.data + y * target.stride;
    if (y + kRowsAhead < target.height && step > 0 && step <= kCacheLine) {
      for (int ahead = 0; ahead < Factor; ++ahead) {
        prefetch(first + (kRowsAhead * Factor + ahead) * row_stride, width * Factor * step);
      }
    }
    const auto average_channel = [&](int channel, ptrdiff_t x, ptrdiff_t count, float* means) {
      const char* start = first + channel * source.channel_stride + x * Factor * step;
      if (step == kSize) {
        average_adjacent<Sample, Factor, Factor, 1>(start, row_stride, count, means);
      } else if (Factor == 2 && step == 2 * kSize) {
        average_adjacent<Sample, Factor, Factor, 2>(start, row_stride, count, means);
      } else {
        average<Sample, Factor, Factor>(start, row_stride, step, count, means);
      }
    };
    const auto average_colours = [&](ptrdiff_t x, ptrdiff_t count) {
      for (int channel = 0; channel < 3; ++channel) {
        average_channel(channel, x, count, line + channel * count);
      }
      mix_colours(line, 1, count, count, row + x);
    };
    if (source.channels < 3) {
      average_channel(0, 0, width, row);
    } else if (has_byte_colours) {
      const bool red_first = source.channel_stride > 0;
      const ptrdiff_t begin = step > 0 ? 0 : 1;
      const char* lowest = first - (red_first ? 0 : 2) + begin * Factor * step;
      if (Factor == 2 && step == 3) {
        reduce_bytes<2, 3>(lowest, row_stride, 3, red_first, width - 1, row);
      } else if (Factor == 2 && step == 6) {
        reduce_bytes<2, 6>(lowest, row_stride, 6, red_first, width - 1, row);
      } else {
        reduce_bytes<Factor>(lowest, row_stride, step, red_first, width - 1, row + begin);
      }
      average_colours(step > 0 ? width - 1 : 0, 1);
    } else if (is_packed(3, kSize)) {
      reduce_packed<Sample, Factor, 3, 1>(first, row_stride, width, line, row);
    } else if (is_packed(3, -kSize)) {  // BGR seen through [..., ::-1]
      reduce_packed<Sample, Factor, 3, -1>(first, row_stride, width, line, row);
    } else if (is_packed(4, kSize)) {
      reduce_packed<Sample, Factor, 4, 1>(first, row_stride, width, line, row);
    } else {
      average_colours(0, width);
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

}  // namespace

template <>
const ReduceKernels& kernel_table<ReduceKernels, kUnitSet>() {
  static constexpr ReduceKernels kTable{reduce};
  return kTable;
}

}  // namespace shapefit
