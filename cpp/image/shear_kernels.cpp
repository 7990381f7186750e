#include "image/shear_kernels.hpp"

#include "platform/shorts.hpp"

namespace shapefit {
namespace {

using std::int64_t;
using std::ptrdiff_t;

void quantise(const Plane& source, float lowest, float gain, const Levels& target) {
  const ptrdiff_t width = source.width;
  const float* values = source.data;
  std::uint16_t* row = target.data;
  for (int left = source.height; left > 0; --left, values += source.stride, row += target.stride) {
    for (ptrdiff_t x = 0; x < width; x += kShortLanes) {
      store(row + x, to_shorts(gain * (load<Floats>(values + x) - lowest),
                               gain * (load<Floats>(values + x + kLanes) - lowest)));
    }
    store(row - kShortLanes, Shorts{} + row[0]);
    store(row + width, Shorts{} + row[width - 1]);
  }
}

SHAPEFIT_INLINE Shorts blend(Shorts first, Shorts second, Shorts share) {
  return first + share_of(second - first, share);
}

// All pixels of a row share their weights, so nothing is gathered.
class RowSampler {
 public:
  SHAPEFIT_INLINE RowSampler(const Levels& source, const Shear& shear)
      : source_(source),
        x_(fixed(shear.x)),
        y_(fixed(shear.y)),
        x_per_row_(fixed(shear.x_per_row)),
        y_per_row_(fixed(shear.y_per_row)) {}

  SHAPEFIT_INLINE void write_next(std::uint16_t* row, ptrdiff_t width) {
    const auto source_row = [&](int64_t y) {
      return source_.data + clamp<int64_t>(y, 0, source_.height - 1) * source_.stride;
    };
    const std::uint16_t* upper = source_row(whole(y_));
    const std::uint16_t* lower = source_row(whole(y_) + 1);
    const Shorts across = fraction(x_);
    const Shorts down = fraction(y_);
    for (ptrdiff_t x = 0; x < width; x += kShortLanes) {
      const auto at = clamp<int64_t>(whole(x_) + x, -kShortLanes, source_.width - 1);
      const Shorts left = blend(load<Shorts>(upper + at), load<Shorts>(lower + at), down);
      const Shorts right = blend(load<Shorts>(upper + at + 1), load<Shorts>(lower + at + 1), down);
      store(row + x, blend(left, right, across));
    }
    x_ += x_per_row_;
    y_ += y_per_row_;
  }

 private:
  static constexpr unsigned kFractionBits = 32;

  SHAPEFIT_INLINE static int64_t fixed(double value) {
    return static_cast<int64_t>(value * (1ULL << kFractionBits));
  }

  SHAPEFIT_INLINE static int64_t whole(int64_t position) {
    return position >> kFractionBits;  // NOLINT(bugprone-signed-bitwise): GCC and Clang round down
  }

  SHAPEFIT_INLINE static Shorts fraction(int64_t position) {
    return Shorts{} +
           static_cast<std::uint16_t>(static_cast<std::uint32_t>(position) >> (kFractionBits - 15));
  }

  Levels source_;
  int64_t x_;
  int64_t y_;
  int64_t x_per_row_;
  int64_t y_per_row_;
};

void shear(const Levels& source, const Shear& shear, const Levels& target) {
  RowSampler sampler(source, shear);
  const auto [data, width, height, stride] = target;
  for (ptrdiff_t y = 0; y < height; ++y) sampler.write_next(data + y * stride, width);
}

void shear_and_transpose(const Levels& source, const Shear& shear, const Levels& strip,
                         const Levels& target) {
  constexpr int kRows = 8;
  RowSampler sampler(source, shear);
  const auto [data, height, width, stride] = target;
  std::uint16_t* const lines = strip.data;
  const ptrdiff_t line_stride = strip.stride;
  for (int top = 0; top < height; top += kRows) {
    for (int row = 0; row < min(kRows, height - top); ++row) {
      sampler.write_next(lines + row * line_stride, width);
    }
    std::uint16_t* column = data + top;
    for (ptrdiff_t x = 0; x < width; x += kShortLanes) {
      Shorts rows[kRows];
#pragma GCC unroll 8
      for (int row = 0; row < kRows; ++row) rows[row] = load<Shorts>(lines + row * line_stride + x);
      transpose_groups<std::uint16_t>(rows);
#pragma GCC unroll 32
      for (int lane = 0; lane < kShortLanes; ++lane, column += stride) {
        store(column, group_of(rows[lane % kRows], lane / kRows));
      }
    }
  }
}

}  // namespace

template <>
const ShearKernels& kernel_table<ShearKernels, kUnitSet>() {
  static constexpr ShearKernels kTable{quantise, shear, shear_and_transpose};
  return kTable;
}

}  // namespace shapefit
