#pragma once

#include <vector>

#include "shape/placement.hpp"

namespace shapefit {

struct Fit {
  Shape points;
  float score = 0;
  int iterations = 0;
  std::vector<Shape> iterates;  // on request: the start, then the shape after each step
  std::vector<float> scores;    // of the iterates
};

}  // namespace shapefit
