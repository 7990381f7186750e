// The matching costs C: how unlike each landmark the image looks at candidate points.
#pragma once

#include <Eigen/Core>

#include "algebra/matrix.hpp"
#include "hog/integral_histogram.hpp"
#include "image/image_view.hpp"

namespace shapefit::lpsm {

constexpr int kBlockCells = 3;

// Normalised HOG blocks with square cells, read at the nodes nearest to `count` points. They are
// valid until this thread's next call.
Rows blocks_at(const IntegralHistogram& histogram, int cell_size, const float* x, const float* y,
               int count);

// C(i, j) = weights_i . h(x(i, j), y(i, j)), where h joins one block for each cell size.
RowMatrix hog_costs(const IntegralHistogram& histogram, const Eigen::VectorXi& cell_sizes,
                    const RowMatrix& weights, const RowMatrix& x, const RowMatrix& y);

// A row for each pixel (x, y): the square round it, scaled to unit length.
RowMatrix patches(const Plane& plane, int side, const Eigen::MatrixX2i& pixels);

// C(i, j) = |P_i patch_j - centres_i|^2 / 2: the negative log-likelihood of a Gaussian, in the
// subspace that the rows P_i whiten. `projections` stacks them, centres.cols() to a landmark.
RowMatrix patch_costs(const Plane& plane, int side, const RowMatrix& projections,
                      const RowMatrix& centres, const Eigen::MatrixX2i& pixels);

}  // namespace shapefit::lpsm
