// Reduces 8-bit images by picking bytes from windows of 16, for reduce_kernels.cpp alone.
#pragma once

#include "image/image_view.hpp"
#include "platform/shorts.hpp"

namespace shapefit {
namespace {

using std::ptrdiff_t;

// ITU-R BT.601, in parts of kWhite.
constexpr int kWhite = 32768;
constexpr int kLuma[] = {9798, 19235, 3735};

// A region's rows are too short for the processor to foresee them.
constexpr ptrdiff_t kRowsAhead = 3;
constexpr ptrdiff_t kCacheLine = 64;

// One shuffle serves every layout: it sorts a window's bytes into pairs of one square and channel.
// A window holds `Taps` pixels of one row from each of `Squares` squares.
template <int Factor, int Squares, int Taps>
class ByteReducer {
 public:
  SHAPEFIT_INLINE static bool suits(const ImageView& source) {
    const int channels = colours(source);
    const auto [along, across] = spans(source);
    return Squares * channels * ((Taps + 1) / 2) <= kSlots &&
           max(along, -along) + max(across, -across) < kWindow;
  }

  SHAPEFIT_INLINE explicit ByteReducer(const ImageView& source) : source_(source) {
    const int channels = colours(source);
    const auto [along, across] = spans(source);
    behind_ = ahead(-along) + ahead(-across);
    std::uint8_t picks[kWindow];
    std::int16_t weights[kSlots] = {};
    __builtin_memset(picks, kNoByte, sizeof picks);
    for (int square = 0; square < Squares; ++square) {
      for (int tap = 0; tap < Taps; ++tap) {
        for (int channel = 0; channel < channels; ++channel) {
          const int slot = square * kSlots / Squares + tap / 2 * channels + channel;
          picks[2 * slot + tap % 2] =
              static_cast<std::uint8_t>(behind_ + (square * Factor + tap) * source.pixel_stride +
                                        channel * source.channel_stride);
          weights[slot] = static_cast<std::int16_t>(weight(channel));
        }
      }
    }
    picks_ = load_groups(picks, 0);
    weights_ = load_groups(weights, 0);

    // A window may reach past the bytes that it needs, but not past the image's last.
    const ptrdiff_t reach = ahead((Factor - 1) * source.row_stride) - behind_ + kWindow - 1 +
                            ahead(((kLanes - Squares + 1) * Factor - Taps) * source.pixel_stride);
    last_start_ = ahead((source.height - 1) * source.row_stride) +
                  ahead((source.width - 1) * source.pixel_stride) + ahead(across) - reach;
  }

  SHAPEFIT_INLINE void reduce_row(ptrdiff_t y, ptrdiff_t width, float* row) const {
    const char* first = source_.data + y * Factor * source_.row_stride;
    const ptrdiff_t period = Factor * source_.pixel_stride;
    const auto is_safe = [&](ptrdiff_t x) {
      return kPicksBytes && x >= 0 && first - source_.data + x * period <= last_start_;
    };
    const ptrdiff_t last = width - kLanes;
    if (is_safe(0) && is_safe(last)) {
      for (ptrdiff_t x = 0; x < last; x += kLanes) store(row + x, mean_many(first + x * period));
      return store(row + last, mean_many(first + last * period));
    }
    for (ptrdiff_t x = 0; x < width;) {
      if (x <= last && is_safe(x)) {
        store(row + x, mean_many(first + x * period));
        x += kLanes;
      } else {
        row[x] = mean_one(first + x * period);
        ++x;
      }
    }
  }

 private:
  static constexpr int kWindow = sizeof(Group);
  static constexpr int kSlots = kWindow / 2;
  // Signed 16 bits hold -kWhite, but not kWhite.
  static constexpr float kUnit = -1.0F / (kWhite * Factor * Factor);

  struct Spans {
    ptrdiff_t along;
    ptrdiff_t across;
  };

  SHAPEFIT_INLINE static int colours(const ImageView& image) { return image.channels < 3 ? 1 : 3; }
  SHAPEFIT_INLINE static ptrdiff_t ahead(ptrdiff_t offset) { return max<ptrdiff_t>(offset, 0); }

  // From a window's first sample to its last pixel, and to its last channel.
  SHAPEFIT_INLINE static Spans spans(const ImageView& image) {
    return {((Squares - 1) * Factor + Taps - 1) * image.pixel_stride,
            (colours(image) - 1) * image.channel_stride};
  }

  [[nodiscard]] SHAPEFIT_INLINE int weight(int channel) const {
    return colours(source_) == 1 ? -kWhite : -kLuma[channel];
  }

  [[nodiscard]] SHAPEFIT_INLINE float mean_one(const char* square) const {
    int total = 0;
    for (int channel = 0; channel < colours(source_); ++channel) {
      const char* first = square + channel * source_.channel_stride;
      int samples = 0;
      for (int tap = 0; tap < Factor * Factor; ++tap) {
        samples += load<std::uint8_t>(first + tap / Factor * source_.row_stride +
                                      tap % Factor * source_.pixel_stride);
      }
      total += weight(channel) * samples;
    }
    return kUnit * static_cast<float>(total);
  }

  [[nodiscard]] SHAPEFIT_INLINE Floats mean_many(const char* squares) const {
    const ptrdiff_t step = source_.pixel_stride;
    constexpr int kLines = (kLanes * kWindow * Factor / Taps / Squares - 1) / kCacheLine + 1;
#pragma GCC unroll 3
    for (int y = 0; y < Factor; ++y) {
      const char* later = squares + (kRowsAhead * Factor + y) * source_.row_stride;
      for (int line = 0; line < kLines; ++line) {
        __builtin_prefetch(later + step * (line * kLanes * Factor / kLines));
      }
    }
    const auto sums = [&](ptrdiff_t part) __attribute__((always_inline)) {
      const char* first = squares + part * Squares * Factor * step - behind_;
      Shorts pairs{};
#pragma GCC unroll 3
      for (int y = 0; y < Factor; ++y, first += source_.row_stride) {
#pragma GCC unroll 3
        for (int x = 0; x < Factor; x += Taps) {
          pairs += add_picked_pairs(load_groups(first + x * step, 4 * step * Factor), picks_);
        }
      }
      return multiply_pairs(pairs, weights_);
    };
    if constexpr (Squares == 4) return kUnit * to_floats(sums(0));
    if constexpr (Squares == 2) return kUnit * to_floats(add_pairs(sums(0), sums(1)));
    return kUnit * to_floats(add_pairs(add_pairs(sums(0), sums(1)), add_pairs(sums(2), sums(3))));
  }

  ImageView source_;
  ptrdiff_t behind_;
  ptrdiff_t last_start_;
  Shorts picks_;
  Shorts weights_;
};

}  // namespace
}  // namespace shapefit
