#include "lpsm/costs.hpp"

#include <algorithm>

#include "platform/buffer.hpp"
#include "platform/require.hpp"

namespace shapefit::lpsm {

Rows blocks_at(const IntegralHistogram& histogram, int cell_size, const float* x, const float* y,
               int count) {
  thread_local Buffer<float> blocks;
  const int pitch = histogram.options().pitch;
  const BlockShape shape{kBlockCells, cell_size / pitch, cell_size / pitch};
  validate(shape, pitch);
  const auto to_corners = [&](const float* centres) -> Eigen::ArrayXf {
    return Eigen::Map<const Eigen::ArrayXf>(centres, count) / static_cast<float>(pitch) +
           static_cast<float>(block_corner(0, kBlockCells, shape.cell_width, pitch));
  };
  const Eigen::VectorXi same_histogram = Eigen::VectorXi::Zero(count);
  const int length = block_length(kBlockCells, histogram.options().bins);
  kernels<HogKernels>().gather_blocks(&histogram.view(), same_histogram.data(), shape,
                                      to_corners(x).data(), to_corners(y).data(), count,
                                      blocks.reserve(static_cast<std::size_t>(count) * length));
  return {blocks.data(), count, length};
}

RowMatrix hog_costs(const IntegralHistogram& histogram, const Eigen::VectorXi& cell_sizes,
                    const RowMatrix& weights, const RowMatrix& x, const RowMatrix& y) {
  const int length = block_length(kBlockCells, histogram.options().bins);
  require(weights.cols() == cell_sizes.size() * length && x.rows() == weights.rows() &&
              y.rows() == x.rows() && y.cols() == x.cols(),
          "the HOG weights do not match the cell sizes and the candidates");
  RowMatrix costs = RowMatrix::Zero(x.rows(), x.cols());
  Eigen::RowVectorXf part(x.cols());
  for (Eigen::Index landmark = 0; landmark < x.rows(); ++landmark) {
    for (Eigen::Index size = 0; size < cell_sizes.size(); ++size) {
      const Rows blocks = blocks_at(histogram, cell_sizes[size], x.row(landmark).data(),
                                    y.row(landmark).data(), static_cast<int>(x.cols()));
      kernels<AlgebraKernels>().dot_rows(blocks, &weights(landmark, size * length), part.data());
      costs.row(landmark) += part;
    }
  }
  return costs;
}

RowMatrix patches(const Plane& plane, int side, const Eigen::MatrixX2i& pixels) {
  require_range("a patch's side", side, 3, 65);
  RowMatrix result(pixels.rows(), side * side);
  for (Eigen::Index index = 0; index < pixels.rows(); ++index) {
    const int left = std::clamp(pixels(index, 0), -side, plane.width + side) - side / 2;
    const int top = std::clamp(pixels(index, 1), -side, plane.height + side) - side / 2;
    float* target = result.row(index).data();
    for (int y = top; y < top + side; ++y, target += side) {
      const float* row = plane.data + std::clamp(y, 0, plane.height - 1) * plane.stride;
      if (left >= 0 && left + side <= plane.width) {
        std::copy_n(row + left, side, target);
      } else {
        for (int x = 0; x < side; ++x) target[x] = row[std::clamp(left + x, 0, plane.width - 1)];
      }
    }
    result.row(index) *= 1 / (result.row(index).norm() + 1e-6F);
  }
  return result;
}

RowMatrix patch_costs(const Plane& plane, int side, const RowMatrix& projections,
                      const RowMatrix& centres, const Eigen::MatrixX2i& pixels) {
  require(projections.cols() == Eigen::Index{side} * side && projections.rows() == centres.size(),
          "the patch subspaces do not match the patches and their centres");
  constexpr Eigen::Index kPatchesInCache = 72;
  const RowMatrix right = padded_transpose(projections);
  RowMatrix projected(kPatchesInCache, right.cols());
  RowMatrix costs(centres.rows(), pixels.rows());
  for (Eigen::Index first = 0; first < pixels.rows(); first += kPatchesInCache) {
    const Eigen::Index count = std::min(kPatchesInCache, pixels.rows() - first);
    kernels<AlgebraKernels>().multiply(
        rows_of(patches(plane, side, pixels.middleRows(first, count))), rows_of(right),
        projected.data());
    for (Eigen::Index index = 0; index < count; ++index) {
      const Eigen::Map<const RowMatrix> by_landmark(projected.row(index).data(), centres.rows(),
                                                    centres.cols());
      costs.col(first + index) = 0.5F * (by_landmark - centres).rowwise().squaredNorm();
    }
  }
  return costs;
}

}  // namespace shapefit::lpsm
