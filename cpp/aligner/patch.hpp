// How one particular object looks: a few hundred grey pixels, in its pose.
#pragma once

#include "algebra/matrix.hpp"
#include "shape/placement.hpp"

namespace shapefit::aligner {

class Patch {
 public:
  // It covers the box round `mean`, which is centred. A pose takes the mean to the image.
  explicit Patch(const Shape& mean);

  // Moves the pixels by `share` of the way to those at `pose`. The first call takes a share of 1.
  void learn(const ImageView& image, const Pose& pose, float share);

  struct Match {
    Point centre;
    float likeness;  // 1 for the same pixels, and about 0 for unrelated ones
  };

  // The best place within `reach` of `pose`, in units of the mean, along the pose's axes. A place
  // at that distance must be better by `penalty`.
  [[nodiscard]] Match find(const ImageView& image, const Pose& pose, Point reach,
                           float penalty) const;

  // How many places that would try.
  [[nodiscard]] double places(Point reach) const;

 private:
  [[nodiscard]] Plane read(const ImageView& image, const Pose& pose, int beside, int above) const;

  double resolution_;  // pixels for a unit of the mean
  RowMatrix pixels_;   // less their average
};

}  // namespace shapefit::aligner
