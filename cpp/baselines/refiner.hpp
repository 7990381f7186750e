#pragma once

#include <utility>

#include "shape/fit.hpp"

namespace shapefit::baselines {

// Fits from a start or a box, for a Model that has mean(), placements() and refine().
template <class Model>
class Refiner {
 public:
  [[nodiscard]] Fit fit(const ImageView& image, const Shape& start, bool trace) const {
    pose_of_shape(model().mean(), start, image);
    return model().refine(image, start, trace);
  }

  // The best over the mean shape's placements in the box.
  [[nodiscard]] Fit fit(const ImageView& image, const Box& box, bool trace) const {
    require_box(box, image);
    Fit best;
    for (const BoxPlacement& placement : model().placements()) {
      Fit fit = model().refine(image, posed(model().mean(), pose_in_box(placement, box)), trace);
      if (best.points.size() == 0 || fit.score > best.score) best = std::move(fit);
    }
    return best;
  }

  [[nodiscard]] Eigen::Index landmark_count() const { return model().mean().size(); }

 private:
  friend Model;
  Refiner() = default;

  [[nodiscard]] const Model& model() const { return static_cast<const Model&>(*this); }
};

}  // namespace shapefit::baselines
