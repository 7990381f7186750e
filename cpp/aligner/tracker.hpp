// Follows one object through a video.
#pragma once

#include <optional>
#include <vector>

#include "aligner/model.hpp"
#include "aligner/patch.hpp"

namespace shapefit::aligner {

// The model says where an object's landmarks are, and a patch of its pixels which object it is.
class Tracker {
 public:
  // Moves of less than about `jitter` diagonals are smoothed. The model must outlive the tracker.
  Tracker(const Model& model, double jitter);

  // Takes up the object that has this shape.
  void begin(const ImageView& image, const Shape& shape);

  // The fit in the next frame, unless the object is lost. `taken` are other objects.
  std::optional<Fit> update(const ImageView& image, const std::vector<Box>& taken);

  // Whether a shape that a search has found shows this object.
  [[nodiscard]] bool recognises(const ImageView& image, const Shape& shape,
                                const std::vector<Box>& taken) const;

 private:
  [[nodiscard]] std::optional<Fit> fit_at(const ImageView& image, Point centre) const;
  [[nodiscard]] std::optional<Fit> sweep(const ImageView& image) const;
  Fit accept(const ImageView& image, Fit fit, Point expected);

  const Model& model_;
  double jitter_;
  Shape mean_;  // in the object's hand
  Patch patch_;
  Pose pose_{};
  Point velocity_;
  Fit last_;  // smoothed; empty before the first frame
  int steps_ = 0;
  int carried_ = 0;  // frames since the last one in which the model saw the object
  int shared_ = 0;   // frames in a row in which another tracker had the same object
  int lost_ = 0;
};

}  // namespace shapefit::aligner
