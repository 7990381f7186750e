#pragma once

#include <Eigen/Core>

#include "algebra/matrix.hpp"
#include "hog/integral_histogram.hpp"
#include "platform/require.hpp"

namespace shapefit::bdm {

// HOG blocks that move with the shape (Equation 4). The warp is linear in the shape parameters p,
// so feature m is centred at pixel anchors[m] + (jacobian[2m] . p, jacobian[2m + 1] . p).
struct Features {
  int cells;
  Eigen::MatrixX2f anchors;
  RowMatrix jacobian;           // Equation 13
  Eigen::MatrixX2i cell_sizes;  // width and height, in pixels

  [[nodiscard]] int count() const { return static_cast<int>(anchors.rows()); }

  [[nodiscard]] BlockShape block(int index, int pitch) const {
    return {cells, cell_sizes(index, 0) / pitch, cell_sizes(index, 1) / pitch};
  }

  // The coefficients of (1, p) that give the block's top-left corner on one axis, in nodes.
  [[nodiscard]] Eigen::VectorXf corner_terms(int index, int axis, int pitch) const {
    Eigen::VectorXf terms(1 + jacobian.cols());
    terms << static_cast<float>(
        block_corner(anchors(index, axis), cells, cell_sizes(index, axis) / pitch, pitch)),
        jacobian.row(2 * index + axis).transpose() / static_cast<float>(pitch);
    return terms;
  }

  void validate(Eigen::Index parameters, int pitch) const {
    require(count() > 0 && jacobian.rows() == 2 * anchors.rows() && jacobian.cols() == parameters &&
                cell_sizes.rows() == count(),
            "the features' anchors, Jacobian and cell sizes do not match");
    for (int index = 0; index < count(); ++index) shapefit::validate(block(index, pitch), pitch);
  }
};

}  // namespace shapefit::bdm
