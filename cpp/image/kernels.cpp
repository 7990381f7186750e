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

// Adds up `Rows` rows of `count` samples that lie `step` bytes apart.
template <class Sample, int Rows>
SHAPEFIT_INLINE void add_rows(const char* __restrict first, ptrdiff_t row_stride, ptrdiff_t step,
                              ptrdiff_t count, float* __restrict sums) {
  using Total = std::conditional_t<sizeof(Sample) <= 2, int, float>;
  for (ptrdiff_t index = 0; index < count; ++index) {
    auto total = static_cast<Total>(load<Sample>(first + index * step));
    for (int row = 1; row < Rows; ++row) {
      total += static_cast<Total>(load<Sample>(first + row * row_stride + index * step));
    }
    sums[index] = static_cast<float>(total);
  }
}

SHAPEFIT_INLINE void mix_colours(const float* __restrict colours, ptrdiff_t pixel_step,
                                 ptrdiff_t channel_step, ptrdiff_t count, float* __restrict grey) {
  for (ptrdiff_t x = 0; x < count; ++x) {
    const float* pixel = colours + x * pixel_step;
    grey[x] = luma(pixel[0], pixel[channel_step], pixel[2 * channel_step]);
  }
}

// The branches differ in which strides are constants, which lets the compiler vectorise them.
template <class Sample, int Rows>
SHAPEFIT_INLINE void add_rows_as_grey(const ImageView& source, const char* first, ptrdiff_t count,
                                      float* colours, float* grey) {
  constexpr ptrdiff_t kSize = sizeof(Sample);
  const ptrdiff_t row_stride = source.row_stride;
  const auto add_channel = [&](int channel, float* sums) {
    const char* start = first + channel * source.channel_stride;
    if (source.pixel_stride == kSize) {
      add_rows<Sample, Rows>(start, row_stride, kSize, count, sums);
    } else {
      add_rows<Sample, Rows>(start, row_stride, source.pixel_stride, count, sums);
    }
  };
  const auto is_packed = [&](int channels, ptrdiff_t channel_stride) {
    return source.channels == channels && source.pixel_stride == channels * kSize &&
           source.channel_stride == channel_stride;
  };
  if (source.channels < 3) {
    add_channel(0, grey);
  } else if (is_packed(3, kSize)) {
    add_rows<Sample, Rows>(first, row_stride, kSize, 3 * count, colours);
    mix_colours(colours, 3, 1, count, grey);
  } else if (is_packed(3, -kSize)) {  // BGR seen through [..., ::-1]
    add_rows<Sample, Rows>(first - 2 * kSize, row_stride, kSize, 3 * count, colours);
    mix_colours(colours + 2, 3, -1, count, grey);
  } else if (is_packed(4, kSize)) {
    add_rows<Sample, Rows>(first, row_stride, kSize, 4 * count, colours);
    mix_colours(colours, 4, 1, count, grey);
  } else {
    for (int channel = 0; channel < 3; ++channel) add_channel(channel, colours + channel * count);
    mix_colours(colours, 1, count, count, grey);
  }
}

template <class Sample, int Factor>
void reduce_by(const ImageView& source, const Plane& target, float* line) {
  const ptrdiff_t width = target.width;
  const ptrdiff_t count = Factor * width;
  for (ptrdiff_t y = 0; y < target.height; ++y) {
    float* row = target.data + y * target.stride;
    add_rows_as_grey<Sample, Factor>(source, source.data + y * Factor * source.row_stride, count,
                                     line + count, Factor == 1 ? row : line);
    if constexpr (Factor > 1) {
      for (ptrdiff_t x = 0; x < width; ++x) {
        float total = line[x * Factor];
        for (int column = 1; column < Factor; ++column) total += line[x * Factor + column];
        row[x] = total * (1.0F / (Factor * Factor));
      }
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
  Pairs pairs[2];
  for (int lane = 0; lane < kLanes; ++lane) {
    pairs[lane / 2 % 2][lane / 4 * 2 + lane % 2] = load<double>(pixels + offsets[lane]);
  }
  const auto first = load<Floats>(&pairs[0]);
  const auto second = load<Floats>(&pairs[1]);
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
