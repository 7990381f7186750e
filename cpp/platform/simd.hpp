// Vector types for the kernels.cpp files alone.
//
// Those files are compiled once for each instruction set. All their helpers have internal linkage
// and they call no library templates; else the linker might give every caller the AVX-512 copy.
#pragma once

#include <cstddef>
#include <cstdint>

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

SHAPEFIT_INLINE Floats sqrt(Floats values) {
  Floats roots;
  for (int lane = 0; lane < kLanes; ++lane) roots[lane] = __builtin_sqrtf(values[lane]);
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

// In each group of four lanes: lanes A and B of `first`, then of `second`. One instruction on x86.
template <int A, int B, class Vector>
SHAPEFIT_INLINE Vector pick_in_fours(Vector first, Vector second) {
  Vector picked;
  for (unsigned group = 0; group < sizeof(Vector) / sizeof(float); group += 4) {
    picked[group] = first[group + A];
    picked[group + 1] = first[group + B];
    picked[group + 2] = second[group + A];
    picked[group + 3] = second[group + B];
  }
  return picked;
}

template <class Vector>
SHAPEFIT_INLINE float sum(Vector values) {
  using Quad = float __attribute__((vector_size(16)));
  constexpr int kQuads = sizeof(Vector) / sizeof(float) / 4;
  Quad quads[kQuads];
  store(quads, values);
  for (int quad = 1; quad < kQuads; ++quad) quads[0] += quads[quad];
  return (quads[0][0] + quads[0][2]) + (quads[0][1] + quads[0][3]);
}

}  // namespace
}  // namespace shapefit
