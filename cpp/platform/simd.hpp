// Vector types for the kernels.cpp files alone.
//
// Those files are compiled once for each instruction set. All their helpers have internal linkage
// and they call no library templates; else the linker might give every caller the AVX-512 copy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "platform/instruction_set.hpp"

namespace shapefit {
namespace {

constexpr InstructionSet kUnitSet = InstructionSet::SHAPEFIT_UNIT_SET;
constexpr int kLanes =
    kUnitSet == InstructionSet::kBaseline ? 4 : (kUnitSet == InstructionSet::kAvx2 ? 8 : 16);

using Floats = float __attribute__((vector_size(4 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));

// The bins of a histogram come in eights, so their vectors stop at eight lanes.
constexpr int kBinLanes = kLanes < 8 ? kLanes : 8;
using BinFloats = float __attribute__((vector_size(4 * kBinLanes)));
using BinInts = std::int32_t __attribute__((vector_size(4 * kBinLanes)));
using BinCounts = std::uint32_t __attribute__((vector_size(4 * kBinLanes)));

template <class Element, int Bytes>
struct VectorOf {
  typedef Element Type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using): for GCC
};
using Quad = VectorOf<float, 16>::Type;

constexpr float kPi = 3.14159265F;

#define SHAPEFIT_INLINE inline __attribute__((always_inline))

template <class Value>
SHAPEFIT_INLINE Value load(const void* source) {
  Value value;
  __builtin_memcpy(&value, source, sizeof value);
  return value;
}

template <class Value>
SHAPEFIT_INLINE void store(void* target, Value value) {
  __builtin_memcpy(target, &value, sizeof value);
}

template <class Vector, int... Lanes>
SHAPEFIT_INLINE Vector load_spaced(const char* first, std::ptrdiff_t step,
                                   std::integer_sequence<int, Lanes...>) {
  return Vector{load<std::int32_t>(first + Lanes * step)...};
}

// Words that lie `step` bytes apart.
template <class Vector>
SHAPEFIT_INLINE Vector load_spaced(const char* first, std::ptrdiff_t step) {
  return load_spaced<Vector>(first, step, std::make_integer_sequence<int, sizeof(Vector) / 4>{});
}

template <class Vector>
SHAPEFIT_INLINE Vector lane_numbers() {
  constexpr float kNumbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<Vector>(kNumbers);
}

SHAPEFIT_INLINE Floats splat(float value) { return value - Floats{}; }
SHAPEFIT_INLINE Floats to_floats(Ints values) { return __builtin_convertvector(values, Floats); }
SHAPEFIT_INLINE Ints truncate(Floats values) { return __builtin_convertvector(values, Ints); }

// These three return a bound when `value` is NaN, so a clamped index is always safe.
template <class Value>
SHAPEFIT_INLINE Value min(Value value, Value bound) {
  return value < bound ? value : bound;
}

template <class Value>
SHAPEFIT_INLINE Value max(Value value, Value bound) {
  return value > bound ? value : bound;
}

template <class Value>
SHAPEFIT_INLINE Value clamp(Value value, Value lowest, Value highest) {
  return min(max(value, lowest), highest);
}

template <class Vector>
SHAPEFIT_INLINE Vector abs(Vector values) {
  const auto bits = load<decltype(values < 0)>(&values) & INT32_MAX;
  return load<Vector>(&bits);
}

// max(values, 0). Compared as integers, because GCC makes a slow select of the float form.
template <class Vector>
SHAPEFIT_INLINE Vector positive_part(Vector values) {
  using Bits = decltype(values < 0);
  const Bits bits = max(load<Bits>(&values), Bits{});
  return load<Vector>(&bits);
}

template <class Vector>
SHAPEFIT_INLINE Vector sqrt(Vector values) {
  Vector roots;
  for (unsigned lane = 0; lane < sizeof(Vector) / sizeof(float); ++lane) {
    roots[lane] = __builtin_sqrtf(values[lane]);
  }
  return roots;
}

// The angle of (x, y) for x, y >= 0, within 2e-6 radians.
SHAPEFIT_INLINE Floats first_quadrant_angle(Floats x, Floats y) {
  // atan(t) on [-1, 1] by a polynomial; the angle is 45 degrees + atan(t).
  const Floats t = (y - x) / (y + x + 1e-30F);
  const Floats s = t * t;
  Floats series = -0.01172120F * s + 0.05265332F;
  series = series * s - 0.11643287F;
  series = series * s + 0.19354346F;
  series = series * s - 0.33262347F;
  series = series * s + 0.99997726F;
  return t * series + kPi / 4;
}

template <class Pattern, class Vector, int... Lanes>
SHAPEFIT_INLINE Vector shuffle(Vector first, Vector second, std::integer_sequence<int, Lanes...>) {
#ifdef __clang__
  return __builtin_shufflevector(first, second, Pattern::source(Lanes, sizeof...(Lanes))...);
#else
  return __builtin_shuffle(first, second,
                           decltype(first == second){Pattern::source(Lanes, sizeof...(Lanes))...});
#endif
}

// Lane i of the result is lane Pattern::source(i, lanes) of `first` followed by `second`.
template <class Pattern, class Vector>
SHAPEFIT_INLINE Vector shuffle(Vector first, Vector second) {
  constexpr int kCount = sizeof first / sizeof first[0];
  return shuffle<Pattern>(first, second, std::make_integer_sequence<int, kCount>{});
}

template <int A, int B>
struct InFours {
  static constexpr int source(int lane, int lanes) {
    return lane / 2 % 2 * lanes + lane / 4 * 4 + (lane % 2 == 0 ? A : B);
  }
};

// In each group of four lanes: lanes A and B of `first`, then of `second`. One instruction on x86.
template <int A, int B, class Vector>
SHAPEFIT_INLINE Vector pick_in_fours(Vector first, Vector second) {
  using Reals = typename VectorOf<float, sizeof(Vector)>::Type;
  return reinterpret_cast<Vector>(
      shuffle<InFours<A, B>>(reinterpret_cast<Reals>(first), reinterpret_cast<Reals>(second)));
}

struct FloatPairs {
  Floats left;
  Floats right;
};

// The pairs for lanes `first` and `first` + 1 of each group of four.
template <class Address, int... Pairs>
SHAPEFIT_INLINE Floats load_half(const Address& address, int first,
                                 std::integer_sequence<int, Pairs...>) {
  return reinterpret_cast<Floats>(VectorOf<double, sizeof(Floats)>::Type{
      load<double>(address(Pairs / 2 * 4 + Pairs % 2 + first))...});
}

// Reads two adjacent values at address(lane) in one load, which is faster than a gather.
template <class Address>
SHAPEFIT_INLINE FloatPairs load_pairs(const Address& address) {
  const Floats first = load_half(address, 0, std::make_integer_sequence<int, kLanes / 2>{});
  const Floats second = load_half(address, 2, std::make_integer_sequence<int, kLanes / 2>{});
  return {pick_in_fours<0, 2>(first, second), pick_in_fours<1, 3>(first, second)};
}

// In each group of four lanes: the sums of the two pairs of `first`, then of `second`.
template <class Vector>
SHAPEFIT_INLINE Vector add_pairs(Vector first, Vector second) {
  return pick_in_fours<0, 2>(first, second) + pick_in_fours<1, 3>(first, second);
}

template <class Vector>
SHAPEFIT_INLINE float sum(Vector values) {
  constexpr int kQuads = sizeof(Vector) / sizeof(float) / 4;
  Quad quads[kQuads];
  store(quads, values);
  for (int quad = 1; quad < kQuads; ++quad) quads[0] += quads[quad];
  return (quads[0][0] + quads[0][2]) + (quads[0][1] + quads[0][3]);
}

}  // namespace
}  // namespace shapefit
