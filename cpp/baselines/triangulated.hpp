// Matches a triangulated polygon to Canny points by dynamic programming (Felzenszwalb, 2005).
#pragma once

#include <Eigen/Core>
#include <vector>

#include "algebra/matrix.hpp"
#include "baselines/refiner.hpp"

namespace shapefit::baselines {

// Triangles that are joined along their sides as a tree. Side 0 runs from corner 0 to corner 1 of
// the first triangle. Triangle t stands on an earlier side, adds its corner 2, and has the sides
// 2t + 1 (corners 0 to 2) and 2t + 2 (corners 1 to 2).
class Mesh {
 public:
  Mesh(const Shape& mean, const Eigen::MatrixX3i& triangles, Eigen::VectorXf stiffness);

  struct Match {
    Eigen::VectorXi choices;  // each landmark's candidate
    float cost;
  };

  // The least sum of the sides' costs and the triangles' deformations. `candidates` has a row for
  // each landmark, and `sides` a square matrix for each side, by the candidates of its two ends.
  [[nodiscard]] Match match(const Eigen::MatrixXcf& candidates, std::vector<RowMatrix> sides) const;

  [[nodiscard]] const Eigen::MatrixX2i& sides() const { return sides_; }

 private:
  Eigen::MatrixX3i triangles_;
  Eigen::VectorXf stiffness_;
  Eigen::MatrixX2i sides_;
  Eigen::VectorXi bases_;
  Eigen::MatrixX3cf alpha_terms_;  // each corner's factor
  Eigen::MatrixX3cf beta_terms_;
};

class TriangulatedDp : public Refiner<TriangulatedDp> {
 public:
  struct Parts {
    int width;
    int height;
    Shape mean;  // in the frame
    std::vector<BoxPlacement> placements;
    Mesh mesh;
    Eigen::VectorXf edge_weights;  // for each side
    int candidates;                // for each landmark: its start, and the nearest Canny points
    float pull;                    // the cost of a squared pixel between a landmark and its start
  };

  explicit TriangulatedDp(Parts parts);

  [[nodiscard]] Fit refine(const ImageView& image, const Shape& start, bool trace) const;
  [[nodiscard]] const Shape& mean() const { return parts_.mean; }
  [[nodiscard]] const std::vector<BoxPlacement>& placements() const { return parts_.placements; }

 private:
  Parts parts_;
};

}  // namespace shapefit::baselines
