#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace shapefit::lpsm {

struct Candidate {
  double x;
  double y;
  double cost;
  bool is_match;  // false for the choice of no match
};

// The candidates inside a trust region (x0, y0, x1, y1). Its corners are added as the choice of no
// match, whose mixtures reach the whole region. If `no_match` is infinite, they are added only to a
// region without candidates, at the worst cost of any; so the result is never empty.
std::vector<Candidate> candidates_within(const std::array<double, 4>& region, const float* x,
                                         const float* y, const float* costs, std::ptrdiff_t count,
                                         double no_match);

// The vertices of the lower convex hull of (x, y, cost) that a plane with both slopes within
// +-max_slope can touch. The LP's duals are such slopes, so it has the same optimum over these as
// over all candidates. Collinear and coincident candidates need no special care. The cheapest
// vertex comes first.
std::vector<Candidate> lower_hull(std::vector<Candidate> candidates, double max_slope);

}  // namespace shapefit::lpsm
