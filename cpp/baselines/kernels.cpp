#include "baselines/kernels.hpp"

#include "algebra/combine.hpp"
#include "image/bilinear.hpp"
#include "platform/simd.hpp"

namespace shapefit::baselines {
namespace {

using std::ptrdiff_t;

constexpr int kPlaces = 2 * kReach + 1;

// Half the squared Mahalanobis distance of g / (sum |g| + floor). One lane is one profile.
SHAPEFIT_INLINE Floats profile_cost(const Floats* gradients, const ProfileView& profiles,
                                    ptrdiff_t first, float floor) {
  Floats norm = splat(floor);
  for (int at = 0; at < kProfileLength; ++at) norm += abs(gradients[at]);
  const Floats factor = 1 / norm;
  Floats centred[kProfileLength];
  Floats cost{};
  const float* weight = profiles.whitening + first;
  for (ptrdiff_t row = 0; row < kProfileLength; ++row) {
    centred[row] =
        factor * gradients[row] - load<Floats>(profiles.means + row * profiles.padded + first);
    Floats whitened{};
    for (int column = 0; column <= row; ++column, weight += profiles.padded) {
      whitened += load<Floats>(weight) * centred[column];
    }
    cost += whitened * whitened;
  }
  return 0.5F * cost;
}

void search_profiles(const Plane& frame, const ProfileView& profiles, const float* points,
                     float floor, float* moves, float* costs) {
  constexpr int kGradients = kProfileLength + 2 * kReach;
  const Bilinear pixels(frame);
  for (ptrdiff_t first = 0; first < profiles.padded; first += kLanes) {
    const auto step_x = load<Floats>(profiles.directions + first);
    const auto step_y = load<Floats>(profiles.directions + profiles.padded + first);
    const auto x = load<Floats>(points + first);
    const auto y = load<Floats>(points + profiles.padded + first);
    Floats gradients[kGradients];
    Floats previous{};
    for (int at = 0; at <= kGradients; ++at) {
      const float along = static_cast<float>(at) - 0.5F * kGradients;
      const Floats value = pixels.sample(pixels.locate(x + along * step_x, y + along * step_y));
      if (at > 0) gradients[at - 1] = profiles.is_signed ? value - previous : abs(value - previous);
      previous = value;
    }
    Floats by_place[kPlaces];
    Floats least = splat(1e30F);
    for (int place = 0; place < kPlaces; ++place) {
      by_place[place] = profile_cost(gradients + place, profiles, first, floor);
      least = min(by_place[place], least);
    }
    // The mean place under (1 + excess / 20)^-4, a tempered likelihood. Unlike the best place, it
    // has sub-pixel precision and does not jump.
    Floats total{};
    Floats moment{};
    for (int place = 0; place < kPlaces; ++place) {
      const Floats root = 1 / (1 + 0.05F * (by_place[place] - least));
      const Floats weight = (root * root) * (root * root);
      total += weight;
      moment += static_cast<float>(place - kReach) * weight;
    }
    store(moves + first, moment / total);
    store(costs + first, by_place[kReach]);
  }
}

// The deformation of a triangle is |beta / alpha|^2: 0 for a similarity, 1 when it is flat, and
// more when it is turned over. Calls visit(third, costs) for each vector of third corners.
template <class Visit>
SHAPEFIT_INLINE void visit_corners(const TriangleView& triangle, ptrdiff_t first, ptrdiff_t second,
                                   const Visit& visit) {
  const ptrdiff_t count = triangle.count;
  float fixed[4];
  for (ptrdiff_t row = 0; row < 4; ++row) {
    fixed[row] = triangle.terms[0][row * count + first] + triangle.terms[1][row * count + second];
  }
  for (ptrdiff_t third = 0; third < count; third += kLanes) {
    Floats squares[4];
    for (ptrdiff_t row = 0; row < 4; ++row) {
      const Floats part = fixed[row] + load<Floats>(triangle.terms[2] + row * count + third);
      squares[row] = part * part;
    }
    const Floats deformation =
        (squares[2] + squares[3] + 1e-6F) / (squares[0] + squares[1] + 1e-6F);
    visit(third, triangle.stiffness * deformation +
                     load<Floats>(triangle.first_side + first * count + third) +
                     load<Floats>(triangle.second_side + second * count + third));
  }
}

void eliminate(const TriangleView& triangle, float* base) {
  for (ptrdiff_t first = 0; first < triangle.count; ++first) {
    for (ptrdiff_t second = 0; second < triangle.count; ++second) {
      Floats least = splat(1e30F);
      visit_corners(triangle, first, second,
                    [&](ptrdiff_t, Floats costs) { least = min(costs, least); });
      float result = least[0];
      for (int lane = 1; lane < kLanes; ++lane) result = min(result, least[lane]);
      base[first * triangle.count + second] += result;
    }
  }
}

void corner_costs(const TriangleView& triangle, int first, int second, float* costs) {
  visit_corners(triangle, first, second,
                [&](ptrdiff_t third, Floats values) { store(costs + third, values); });
}

}  // namespace
}  // namespace shapefit::baselines

namespace shapefit {

template <>
const baselines::BaselineKernels& kernel_table<baselines::BaselineKernels, kUnitSet>() {
  static constexpr baselines::BaselineKernels kTable{combine_rows, baselines::search_profiles,
                                                     baselines::eliminate, baselines::corner_costs};
  return kTable;
}

}  // namespace shapefit
