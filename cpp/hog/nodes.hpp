// The node of a histogram at or before a position, for the kernels.cpp files alone.
#pragma once

#include "platform/simd.hpp"

namespace shapefit {
namespace {

// Beyond this many nodes from the origin every block is empty; the bound keeps indices small.
constexpr float kFarthestNode = 1.1e6F;

SHAPEFIT_INLINE int node_below(float position) {
  const float bounded = clamp(position, -kFarthestNode, kFarthestNode);
  const auto node = static_cast<int>(bounded);
  return node - static_cast<int>(static_cast<float>(node) > bounded);
}

SHAPEFIT_INLINE Ints nodes_below(Floats positions) {
  const Floats bounded = clamp(positions, splat(-kFarthestNode), splat(kFarthestNode));
  const Ints nodes = truncate(bounded);
  return nodes + (to_floats(nodes) > bounded);
}

}  // namespace
}  // namespace shapefit
