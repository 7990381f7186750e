#pragma once

#include "algebra/kernels.hpp"
#include "image/image_view.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit::baselines {

constexpr int kProfileLength = 10;  // differences between neighbouring pixels along a line
constexpr int kReach = 3;           // pixels that are searched on each side
constexpr int kWhiteningLength = kProfileLength * (kProfileLength + 1) / 2;

// Gaussians on grey-level profiles. Each array has rows of `padded` values, one for each profile.
struct ProfileView {
  int padded;               // a multiple of kMaxLanes
  bool is_signed;           // tells dark on light from light on dark
  const float* directions;  // 2 rows: x and y
  const float* means;       // kProfileLength rows
  const float* whitening;   // kWhiteningLength rows: a lower triangle, row by row
};

// One triangle of a polygon, with `count` candidates (a multiple of kMaxLanes) for each corner.
// The affine map from its model is z -> alpha z + beta conj(z), where alpha and beta are sums of a
// term for each corner.
struct TriangleView {
  int count;
  const float* terms[3];  // 4 rows for each corner: alpha's real and imaginary parts, then beta's
  float stiffness;
  const float* first_side;   // the cost of (first corner, third corner), row by row
  const float* second_side;  // the cost of (second corner, third corner)
};

// These give the same bits on every instruction set; see CMakeLists.txt.
struct BaselineKernels {
  decltype(AlgebraKernels::combine_rows) combine_rows;

  // For the profiles centred on `points` (all x, then all y): how far along its direction each
  // matches best, and half its squared Mahalanobis distance where it is. `floor` is added to the
  // norm of a profile.
  void (*search_profiles)(const Plane& frame, const ProfileView& profiles, const float* points,
                          float floor, float* moves, float* costs);

  // Adds to base(i, j) the least cost over the third corner, with the first at i and the second
  // at j.
  void (*eliminate)(const TriangleView& triangle, float* base);

  // Writes that cost for every candidate of the third corner.
  void (*corner_costs)(const TriangleView& triangle, int first, int second, float* costs);
};

}  // namespace shapefit::baselines

namespace shapefit {
SHAPEFIT_DECLARE_KERNELS(baselines::BaselineKernels);
}
