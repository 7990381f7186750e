#pragma once

#include <Eigen/Core>

#include "algebra/matrix.hpp"
#include "aligner/frame.hpp"
#include "aligner/weights.hpp"

namespace shapefit::aligner {

// A linear map from the root blocks at some points, and a few more inputs, in three factors:
//   z = (directions_a block_a for each point a; inputs) - centres
//   outputs = z^T gather scatter + biases
class Regressor {
 public:
  // `directions` has the same number of rows for each point.
  Regressor(int cell, int points, const RowMatrix& directions, const Eigen::VectorXf& centres,
            const RowMatrix& gather, const RowMatrix& scatter, Eigen::VectorXf biases);

  // Adds the result to `outputs`, which may be `inputs`.
  void add(Frame& frame, const Places& points, const float* inputs, float* outputs) const;

  void validate(const Layout& layout, Eigen::Index points, Eigen::Index inputs,
                Eigen::Index outputs) const;

 private:
  int cell_;
  Directions directions_;
  PackedMatrix gather_;
  PackedMatrix scatter_;
  Eigen::VectorXf biases_;
};

}  // namespace shapefit::aligner
