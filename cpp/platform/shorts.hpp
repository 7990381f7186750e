// Vectors of 16-bit numbers, for the kernels.cpp files alone. Every instruction set gives the same
// bits. The types are unsigned, so that sums may wrap around; products and bounds read them signed.
#pragma once

#include "platform/simd.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace shapefit {
namespace {

constexpr int kShortLanes = 2 * kLanes;
using Shorts = std::uint16_t __attribute__((vector_size(sizeof(Floats))));

// Shuffles are cheap within a group of 128 bits.
using Group = std::uint16_t __attribute__((vector_size(16)));
constexpr int kGroups = kLanes / 4;

// The same bits, as lanes of another type.
template <class Element, class Vector>
SHAPEFIT_INLINE auto lanes_of(Vector values) {
  return reinterpret_cast<typename VectorOf<Element, sizeof(Vector)>::Type>(values);
}

SHAPEFIT_INLINE Shorts positive_shorts(Shorts values) {
  return lanes_of<std::uint16_t>(
      max(lanes_of<std::int16_t>(values), lanes_of<std::int16_t>(Shorts{})));
}

SHAPEFIT_INLINE Shorts least(Shorts first, Shorts second) {
  return lanes_of<std::uint16_t>(
      min(lanes_of<std::int16_t>(first), lanes_of<std::int16_t>(second)));
}

struct EvenLanes {
  static constexpr int source(int lane, int) { return 2 * lane; }
};

// The products, with each two neighbours added into a lane of 32 bits.
// NOLINTBEGIN(portability-simd-intrinsics): vector types cannot express these few.
template <class Vector>
SHAPEFIT_INLINE auto multiply_pairs(Vector first, Vector second) {
#if defined(__x86_64__)
  const auto left = lanes_of<long long>(first);
  const auto right = lanes_of<long long>(second);
  if constexpr (sizeof(Vector) == 16) return lanes_of<std::int32_t>(_mm_madd_epi16(left, right));
  if constexpr (sizeof(Vector) == 32) return lanes_of<std::int32_t>(_mm256_madd_epi16(left, right));
  if constexpr (sizeof(Vector) == 64) return lanes_of<std::int32_t>(_mm512_madd_epi16(left, right));
#elif defined(__aarch64__)
  const auto left = reinterpret_cast<int16x8_t>(first);
  const auto right = reinterpret_cast<int16x8_t>(second);
  return lanes_of<std::int32_t>(
      vpaddq_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)), vmull_high_s16(left, right)));
#else
  const auto upper = [](auto values) { return lanes_of<std::int32_t>(values) >> 16; };
  return upper(first) * upper(second) +
         upper(lanes_of<std::uint32_t>(first) << 16) * upper(lanes_of<std::uint32_t>(second) << 16);
#endif
}

// values * shares / 2^15, rounded. The shares are not negative.
SHAPEFIT_INLINE Shorts share_of(Shorts values, Shorts shares) {
#if defined(__AVX512BW__)
  return lanes_of<std::uint16_t>(
      _mm512_mulhrs_epi16(lanes_of<long long>(values), lanes_of<long long>(shares)));
#elif defined(__AVX2__)
  return lanes_of<std::uint16_t>(
      _mm256_mulhrs_epi16(lanes_of<long long>(values), lanes_of<long long>(shares)));
#elif defined(__aarch64__)
  return lanes_of<std::uint16_t>(
      vqrdmulhq_s16(reinterpret_cast<int16x8_t>(values), reinterpret_cast<int16x8_t>(shares)));
#else
  const auto product = [&](std::uint32_t half) {
    const Shorts some = lanes_of<std::uint16_t>(lanes_of<std::uint32_t>(shares) & half);
    return lanes_of<std::uint32_t>(multiply_pairs(values, some)) + 0x4000;
  };
  return lanes_of<std::uint16_t>((product(0xFFFF) >> 15 & 0xFFFF) |
                                 (product(0xFFFF0000) << 1 & 0xFFFF0000));
#endif
}

// The lanes of `first`, then of `second`, which must fit in 15 bits.
SHAPEFIT_INLINE Shorts narrow(Ints first, Ints second) {
#if defined(__AVX2__) && !defined(__AVX512BW__)
  const __m256i mixed = _mm256_packs_epi32(lanes_of<long long>(first), lanes_of<long long>(second));
  return lanes_of<std::uint16_t>(_mm256_permute4x64_epi64(mixed, 0xD8));
#elif defined(__x86_64__) && !defined(__AVX2__)
  return lanes_of<std::uint16_t>(
      _mm_packs_epi32(lanes_of<long long>(first), lanes_of<long long>(second)));
#else
  return shuffle<EvenLanes>(lanes_of<std::uint16_t>(first), lanes_of<std::uint16_t>(second));
#endif
}

// The group at `source` twice, and if there is room, the next one twice, or zeros if there is none.
SHAPEFIT_INLINE Shorts load_doubled(const void* source, [[maybe_unused]] bool has_next) {
#if defined(__AVX512BW__)
  if (!has_next) {
    return lanes_of<std::uint16_t>(_mm512_maskz_broadcast_i32x4(0xFF, load<__m128i>(source)));
  }
  const __m512i both = _mm512_castsi256_si512(load<__m256i>(source));
  return lanes_of<std::uint16_t>(_mm512_maskz_shuffle_i64x2(0xFF, both, both, 0x50));
#elif defined(__AVX2__)
  return lanes_of<std::uint16_t>(_mm256_broadcastsi128_si256(load<__m128i>(source)));
#else
  return load<Shorts>(source);
#endif
}

// Up to two groups at `first`, and two more `stride` numbers on if there is room.
SHAPEFIT_INLINE Shorts load_lines(const std::uint16_t* first,
                                  [[maybe_unused]] std::ptrdiff_t stride) {
#if defined(__AVX512BW__)
  return lanes_of<std::uint16_t>(_mm512_maskz_inserti64x4(
      0xFF, _mm512_castsi256_si512(load<__m256i>(first)), load<__m256i>(first + stride), 1));
#else
  return load<Shorts>(first);
#endif
}

// Groups that lie `step` bytes apart.
SHAPEFIT_INLINE Shorts load_groups(const void* first, [[maybe_unused]] std::ptrdiff_t step) {
#if defined(__AVX2__)
  const auto two = [&](std::ptrdiff_t index) {
    const char* lower = static_cast<const char*>(first) + index * step;
    return _mm256_set_m128i(load<__m128i>(lower + step), load<__m128i>(lower));
  };
#endif
#if defined(__AVX512BW__)
  return lanes_of<std::uint16_t>(
      _mm512_maskz_inserti64x4(0xFF, _mm512_castsi256_si512(two(0)), two(2), 1));
#elif defined(__AVX2__)
  return lanes_of<std::uint16_t>(two(0));
#else
  return load<Shorts>(first);
#endif
}

// Each lane is the sum of the two bytes of its group that its own two bytes number.
constexpr std::uint8_t kNoByte = 0x80;
#if defined(__AVX2__) || defined(__aarch64__)
constexpr bool kPicksBytes = true;
#else
constexpr bool kPicksBytes = false;
#endif

SHAPEFIT_INLINE Shorts add_picked_pairs([[maybe_unused]] Shorts bytes,
                                        [[maybe_unused]] Shorts picks) {
#if defined(__AVX512BW__)
  const __m512i picked =
      _mm512_shuffle_epi8(lanes_of<long long>(bytes), lanes_of<long long>(picks));
  return lanes_of<std::uint16_t>(_mm512_maddubs_epi16(picked, _mm512_set1_epi8(1)));
#elif defined(__AVX2__)
  const __m256i picked =
      _mm256_shuffle_epi8(lanes_of<long long>(bytes), lanes_of<long long>(picks));
  return lanes_of<std::uint16_t>(_mm256_maddubs_epi16(picked, _mm256_set1_epi8(1)));
#elif defined(__aarch64__)
  return lanes_of<std::uint16_t>(vpaddlq_u8(
      vqtbl1q_u8(reinterpret_cast<uint8x16_t>(bytes), reinterpret_cast<uint8x16_t>(picks))));
#else
  __builtin_trap();  // SSE2 has no shuffle of bytes
#endif
}
// NOLINTEND(portability-simd-intrinsics)

template <int Half, int Run>
struct Interleaved {
  static constexpr int source(int lane, int lanes) {
    return lane % 2 * lanes + lane / Run * Run + Half * Run / 2 + lane % Run / 2;
  }
};

// In each group: the first or the second half of the elements of both, taken in turn.
template <int Half, class Element, class Vector>
SHAPEFIT_INLINE Vector interleave(Vector first, Vector second) {
  return reinterpret_cast<Vector>(shuffle<Interleaved<Half, sizeof(Group) / sizeof(Element)>>(
      lanes_of<Element>(first), lanes_of<Element>(second)));
}

// Transposes the square of elements that each group makes with those of the other rows.
template <class Element, int Rows>
SHAPEFIT_INLINE void transpose_groups(Shorts (&rows)[Rows]) {
  static_assert(Rows * sizeof(Element) == sizeof(Group));
#pragma GCC unroll 3
  for (int done = 1; done < Rows; done *= 2) {
    Shorts mixed[Rows];
#pragma GCC unroll 4
    for (std::ptrdiff_t row = 0; row < Rows / 2; ++row) {
      mixed[2 * row] = interleave<0, Element>(rows[row], rows[row + Rows / 2]);
      mixed[2 * row + 1] = interleave<1, Element>(rows[row], rows[row + Rows / 2]);
    }
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) rows[row] = mixed[row];
  }
}

SHAPEFIT_INLINE Group group_of(Shorts values, int index) {
  using Groups = VectorOf<std::uint64_t, sizeof(Shorts)>::Type;
  const auto halves = reinterpret_cast<Groups>(values);
  return reinterpret_cast<Group>(
      VectorOf<std::uint64_t, sizeof(Group)>::Type{halves[2 * index], halves[2 * index + 1]});
}

// The sums of the lanes that lie a multiple of kBinLanes apart.
SHAPEFIT_INLINE BinInts fold(Ints values) {
  BinInts parts[kLanes / kBinLanes];
  store(parts, values);
  for (int part = 1; part < kLanes / kBinLanes; ++part) parts[0] += parts[part];
  return parts[0];
}

// The nearest whole numbers, which must fit.
template <class Vector>
SHAPEFIT_INLINE auto to_shorts(Vector first, Vector second) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  constexpr float kRounder = 0x1.8p23F;  // leaves a whole number in the low bits of a sum
  return shuffle<EvenLanes>(lanes_of<std::uint16_t>(first + kRounder),
                            lanes_of<std::uint16_t>(second + kRounder));
}

}  // namespace
}  // namespace shapefit
