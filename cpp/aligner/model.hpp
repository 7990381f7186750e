#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "aligner/judge.hpp"
#include "aligner/level.hpp"
#include "shape/placement.hpp"

namespace shapefit::aligner {

constexpr int kMaxEffort = 3;

struct Fit {
  Shape points;
  Evidence evidence;
  float presence = 0;
  float confidence = 0;
  Eigen::VectorXf point_confidence;
  int iterations = 0;
  std::vector<Shape> iterates;  // on request: the start, then the shape after each step
  std::vector<float> scores;    // of the iterates
};

// Rates each placement and hand that an object may have in a box, from one upright frame.
struct Chooser {
  int side = 0;     // of the frame, which is centred on the box
  double size = 0;  // the box's diagonal in it
  Places grid;
  std::shared_ptr<const Regressor> regressor;  // null if there is no choice

  static constexpr int kInputs = 2;  // the box's slant, from -1 (tall) to 1 (wide), and its square

  [[nodiscard]] Layout layout() const { return {side, side, 0, true}; }
};

class Model {
 public:
  struct Parts {
    Shape mean;  // centred, with a diagonal of 1
    std::vector<BoxPlacement> placements;
    bool two_handed;
    Eigen::VectorXi mirror;  // empty unless the object is symmetric
    Chooser chooser;
    std::vector<Level> levels;  // from coarse to fine
    int judged_levels;          // the judge follows these
    int usual_levels;           // the rest are for a higher effort
    Judge judge;
  };

  explicit Model(Parts parts);

  [[nodiscard]] Fit fit(const ImageView& image, const Box& box, int effort, bool trace) const;
  [[nodiscard]] Fit fit(const ImageView& image, const Shape& start, int effort, bool trace) const;

  // The judged levels alone, once: enough to tell whether a search has found something.
  [[nodiscard]] Fit verify(const ImageView& image, const Shape& start) const;

  // The usual levels, once: a tracker has its own second tries.
  [[nodiscard]] Fit follow(const ImageView& image, const Shape& start) const;

  [[nodiscard]] const Shape& mean() const { return parts_.mean; }
  [[nodiscard]] Shape mean_in_hand_of(const Shape& shape) const;
  [[nodiscard]] Eigen::Index landmark_count() const { return parts_.mean.size(); }

 private:
  // A fit in the making. Its shapes are in its view.
  struct Attempt {
    View view;
    std::vector<Path> paths;
    Evidence evidence;
    float presence;

    [[nodiscard]] Shape shape() const { return paths.back().end(); }
  };

  [[nodiscard]] bool is_reflected(const Shape& shape) const;
  [[nodiscard]] Attempt attempt(const View& view, const Shape& start) const;
  [[nodiscard]] Attempt attempt(const ImageView& image, const Shape& start) const;
  [[nodiscard]] Attempt attempt(const ImageView& image, const Box& box, int choice) const;
  [[nodiscard]] Eigen::VectorXf rate_choices(const ImageView& image, const Box& box) const;
  [[nodiscard]] Fit finish(Attempt best, int effort, bool trace) const;
  [[nodiscard]] Fit conclude(Attempt& attempt, int levels) const;
  [[nodiscard]] Fit repeat(const Attempt& first) const;
  void add_trace(const Attempt& attempt, Fit& fit) const;

  Parts parts_;
};

}  // namespace shapefit::aligner
