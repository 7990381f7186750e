// The hull is built in the dual. A candidate is a vertex if, for some slope g, it has the least
// cost - g . (x, y). Those slopes form a convex cell, and the cells tile the square of slopes.
// A new candidate is a vertex if it undercuts some cell at one of that cell's corners.
#include "lpsm/lower_hull.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shapefit::lpsm {
namespace {

constexpr double kTolerance = 1e-9;
// A region is often centred on a candidate, and then others lie on its border. Rounding must not
// decide whether they count.
constexpr double kBorder = 1e-6;
constexpr std::size_t kUsualCorners = 16;

struct Slope {
  double x;
  double y;
};

using Polygon = std::vector<Slope>;

struct Cell {
  Candidate vertex;
  Polygon corners;
};

// By how much `first` lies under `second` at a slope.
double lead(const Candidate& first, const Candidate& second, const Slope& slope) {
  return second.cost - first.cost - slope.x * (second.x - first.x) - slope.y * (second.y - first.y);
}

bool undercuts(const Candidate& candidate, const Cell& cell) {
  return std::any_of(cell.corners.begin(), cell.corners.end(), [&](const Slope& corner) {
    return lead(candidate, cell.vertex, corner) > kTolerance;
  });
}

// A shortcut: with cheaper vertices in all four quadrants round it, a candidate is above the hull.
bool is_surrounded(const Candidate& candidate, const std::vector<Cell>& cells) {
  unsigned quadrants = 0;
  for (const Cell& cell : cells) {
    const unsigned quadrant =
        (cell.vertex.x < candidate.x ? 1U : 0U) + (cell.vertex.y < candidate.y ? 2U : 0U);
    quadrants |= static_cast<unsigned>(cell.vertex.cost <= candidate.cost) << quadrant;
    if (quadrants == 0b1111U) return true;
  }
  return false;
}

// Keeps the slopes at which the cell's vertex is no worse than `rival`.
void clip(Cell& cell, const Candidate& rival, Polygon& scratch) {
  if (cell.corners.empty()) return;
  scratch.clear();
  Slope from = cell.corners.back();
  double from_lead = lead(cell.vertex, rival, from);
  for (const Slope& to : cell.corners) {
    const double to_lead = lead(cell.vertex, rival, to);
    if ((from_lead > 0) != (to_lead > 0)) {
      const double share = from_lead / (from_lead - to_lead);
      scratch.push_back({from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)});
    }
    if (to_lead > 0) scratch.push_back(to);
    from = to;
    from_lead = to_lead;
  }
  cell.corners.swap(scratch);
}

}  // namespace

std::vector<Candidate> candidates_within(const std::array<double, 4>& region, const float* x,
                                         const float* y, const float* costs, std::ptrdiff_t count,
                                         double no_match) {
  const auto [x0, y0, x1, y1] = region;
  std::vector<Candidate> candidates;
  candidates.reserve(count + 4);
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    if (x[index] >= x0 - kBorder && x[index] <= x1 + kBorder && y[index] >= y0 - kBorder &&
        y[index] <= y1 + kBorder && costs[index] < no_match) {
      candidates.push_back({x[index], y[index], costs[index], true});
    }
  }
  if (!std::isfinite(no_match)) {
    if (!candidates.empty()) return candidates;
    no_match = count > 0 ? *std::max_element(costs, costs + count) : 0;
  }
  for (const double corner_x : {x0, x1}) {
    for (const double corner_y : {y0, y1})
      candidates.push_back({corner_x, corner_y, no_match, false});
  }
  return candidates;
}

std::vector<Candidate> lower_hull(std::vector<Candidate> candidates, double max_slope) {
  if (candidates.empty()) return candidates;
  const auto by_cost = [](const Candidate& a, const Candidate& b) { return a.cost < b.cost; };
  const Candidate cheapest = *std::min_element(candidates.begin(), candidates.end(), by_cost);
  // Such a candidate lies above the cheapest at every slope that is allowed.
  const auto is_too_steep = [&](const Candidate& other) {
    const double distance = std::abs(other.x - cheapest.x) + std::abs(other.y - cheapest.y);
    return other.cost - cheapest.cost > max_slope * distance;
  };
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_too_steep),
                   candidates.end());
  // Cheap candidates first: they are the likely vertices, and rule most others out.
  constexpr std::ptrdiff_t kSorted = 128;
  const auto middle = candidates.begin() + std::min(kSorted, candidates.end() - candidates.begin());
  std::nth_element(candidates.begin(), middle, candidates.end(), by_cost);
  std::sort(candidates.begin(), middle, by_cost);
  const Polygon all_slopes{{-max_slope, -max_slope},
                           {max_slope, -max_slope},
                           {max_slope, max_slope},
                           {-max_slope, max_slope}};
  std::vector<Cell> cells;
  Polygon scratch;
  scratch.reserve(kUsualCorners);
  for (const Candidate& candidate : candidates) {
    if (is_surrounded(candidate, cells)) continue;
    Cell added{candidate, {}};
    const auto open = [&] {
      added.corners.reserve(kUsualCorners);
      added.corners = all_slopes;
    };
    bool is_vertex = cells.empty();
    if (is_vertex) open();
    for (Cell& cell : cells) {
      if (!undercuts(candidate, cell)) continue;
      if (!is_vertex) open();
      is_vertex = true;
      clip(added, cell.vertex, scratch);
      clip(cell, candidate, scratch);
    }
    if (!is_vertex) continue;
    cells.push_back(std::move(added));
    cells.erase(std::remove_if(cells.begin(), cells.end(),
                               [](const Cell& cell) { return cell.corners.empty(); }),
                cells.end());
  }
  std::vector<Candidate> vertices(cells.size());
  std::transform(cells.begin(), cells.end(), vertices.begin(),
                 [](const Cell& cell) { return cell.vertex; });
  return vertices;
}

}  // namespace shapefit::lpsm
