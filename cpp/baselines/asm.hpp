// The multi-resolution active shape model (Cootes, Taylor and Lanitis, 1994).
#pragma once

#include <Eigen/Core>
#include <vector>

#include "algebra/matrix.hpp"
#include "baselines/kernels.hpp"
#include "baselines/refiner.hpp"

namespace shapefit::baselines {

// One resolution. Each landmark has two profiles: across its usual edge, and along it.
class AsmLevel {
 public:
  // `bases` are orthonormal columns (x_1, y_1, ...). `directions`, `means` and `whitening` have a
  // row for each profile. `gain` takes the profiles' offsets from the mean shape to the parameters,
  // which are then held within `bounds`.
  AsmLevel(int width, int height, bool is_signed, const Shape& mean, const RowMatrix& bases,
           const RowMatrix& directions, const RowMatrix& means, const RowMatrix& whitening,
           const RowMatrix& gain, const Eigen::VectorXf& bounds);

  struct Frame {
    Pose pose;
    Plane pixels;  // valid until this thread reads another frame
    float floor;
  };

  // The frame in which `shape` has the mean's pose.
  [[nodiscard]] Frame read(const ImageView& image, const Shape& shape) const;

  [[nodiscard]] Eigen::VectorXf parameters_of(const Shape& shape, const Frame& frame) const;
  [[nodiscard]] Shape shape_of(const Eigen::VectorXf& parameters, const Frame& frame) const;

  // Searches along the profiles, and moves toward the nearest plausible shape. Returns the
  // profiles' mean log-likelihood before the move.
  float step(const Frame& frame, Eigen::VectorXf& parameters) const;

  [[nodiscard]] const Shape& mean() const { return mean_; }
  [[nodiscard]] Eigen::Index parameter_count() const { return bases_.cols(); }

 private:
  int width_;
  int height_;
  bool is_signed_;
  Shape mean_;
  RowMatrix bases_;
  RowMatrix directions_;  // these three have a column for each profile, padded
  RowMatrix means_;
  RowMatrix whitening_;
  RowMatrix gain_;         // a row for each profile
  RowMatrix point_terms_;  // a row for 1 and for each parameter: all x, then all y
  Eigen::VectorXf bounds_;
};

// What the plain and the sampling ASM share: the levels, from coarse to fine, and the boxes.
struct AsmParts {
  std::vector<AsmLevel> levels;
  std::vector<BoxPlacement> placements;  // of the first level's mean
  int iterations;                        // at each level

  void validate() const;

  // Calls refine(level, frame, parameters, record) for each level. It calls record() after each
  // change to the parameters.
  template <class Refine>
  Fit fit(const ImageView& image, const Shape& start, bool trace, const Refine& refine) const {
    Fit fit{start, 0, 0, {}, {}};
    for (const AsmLevel& level : levels) {
      const AsmLevel::Frame frame = level.read(image, fit.points);
      Eigen::VectorXf parameters = level.parameters_of(fit.points, frame);
      const auto score = [&] {
        Eigen::VectorXf copy = parameters;
        return level.step(frame, copy);
      };
      const auto observe = [&] {
        fit.iterates.push_back(level.shape_of(parameters, frame));
        fit.scores.push_back(score());
      };
      if (trace && fit.iterates.empty()) observe();
      refine(level, frame, parameters, [&] {
        ++fit.iterations;
        if (trace) observe();
      });
      fit.points = level.shape_of(parameters, frame);
      fit.score = score();
    }
    return fit;
  }
};

class Asm : public Refiner<Asm> {
 public:
  explicit Asm(AsmParts parts);

  [[nodiscard]] Fit refine(const ImageView& image, const Shape& start, bool trace) const;
  [[nodiscard]] const Shape& mean() const { return parts_.levels[0].mean(); }
  [[nodiscard]] const std::vector<BoxPlacement>& placements() const { return parts_.placements; }

 private:
  AsmParts parts_;
};

}  // namespace shapefit::baselines
