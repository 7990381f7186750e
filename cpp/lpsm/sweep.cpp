#include "lpsm/sweep.hpp"

#include <algorithm>
#include <limits>

#include "image/resample.hpp"
#include "lpsm/costs.hpp"
#include "platform/require.hpp"

namespace shapefit::lpsm {
namespace {

// A row for each lattice point, and a column for each landmark.
using CostMap = Eigen::Array<float, Eigen::Dynamic, kMaxLanes, Eigen::RowMajor>;

// Lets each landmark take the cost of the point `stride` before or after, for a price.
void relax(const CostMap& costs, Eigen::Index stride, float price, CostMap& relaxed) {
  const Eigen::Index inner = costs.rows() - 2 * stride;
  relaxed.setZero(costs.rows(), kMaxLanes);
  relaxed.middleRows(stride, inner) =
      costs.middleRows(stride, inner)
          .min(costs.topRows(inner).min(costs.bottomRows(inner)) + price);
}

}  // namespace

Sweep::Sweep(const HistogramOptions& options, int cell_size, const RowMatrix& weights,
             const Eigen::VectorXf& biases, const Eigen::MatrixX2f& offsets, int step,
             float stiffness)
    : options_(options),
      cell_size_(cell_size),
      weights_(padded_transpose(weights)),
      step_(step),
      stiffness_(stiffness) {
  require_range<Eigen::Index>("the first pass's landmarks", weights.rows(), 1, kMaxLanes);
  require_range("the first pass's step", step, 1, 64);
  require(weights.cols() == block_length(kBlockCells, options.bins) &&
              biases.size() == weights.rows() && offsets.rows() == weights.rows() &&
              (offsets.array().abs() < kMaxFrameSide).all(),
          "the first pass's weights, biases and offsets do not match");
  biases_.setZero(kMaxLanes);
  biases_.head(biases.size()) = biases;
  offsets_ = (offsets.array() / static_cast<float>(step)).round().cast<int>();
}

Sweep::Result Sweep::run(const ImageView& image, const Pose& image_from_frame, int width,
                         int height) const {
  thread_local Buffer<float> pixels;
  thread_local IntegralHistogram histogram;
  validate(options_, width, height);
  histogram.compute(resample(image, as_similarity(image_from_frame), width, height, pixels),
                    options_);
  Result best{std::numeric_limits<float>::infinity(), 0};
  if (histogram.is_blank()) return best;

  // The map has a border of zeros that is wide enough for every offset and move.
  const int border = offsets_.cwiseAbs().maxCoeff() + 1;
  const int columns = width / step_ + 1;
  const int rows = height / step_ + 1;
  const Eigen::Index stride = columns + 2 * border;
  const auto place = [&](int column, int row) { return (row + border) * stride + column + border; };
  const auto in_frame = [&](int index) { return static_cast<float>(index * step_) - 0.5F; };
  const auto in_image = [&](int column, int row) {
    return image_from_frame.turn * Point(in_frame(column), in_frame(row)) + image_from_frame.shift;
  };
  const auto is_inside = [&](int column, int row) {
    const Point at = in_image(column, row);
    return at.real() > -1 && at.imag() > -1 && at.real() < image.width && at.imag() < image.height;
  };

  CostMap costs = CostMap::Zero(stride * (rows + 2 * border), kMaxLanes);
  const Eigen::VectorXf x = Eigen::VectorXf::NullaryExpr(
      columns, [&](Eigen::Index column) { return in_frame(static_cast<int>(column)); });
  Eigen::MatrixX2i spans(rows, 2);  // each row's first column in the image, and their number
  for (int row = 0; row < rows; ++row) {
    int first = 0;
    int end = columns;
    while (first < end && !is_inside(first, row)) ++first;
    while (first < end && !is_inside(end - 1, row)) --end;
    spans.row(row) << first, end - first;
    if (first == end) continue;
    const Eigen::VectorXf y = Eigen::VectorXf::Constant(end - first, in_frame(row));
    auto span = costs.middleRows(place(first, row), end - first);
    kernels<AlgebraKernels>().multiply(
        blocks_at(histogram, cell_size_, &x[first], y.data(), end - first), rows_of(weights_),
        span.data());
    span.rowwise() += biases_.array();
  }
  CostMap across;
  relax(costs, 1, stiffness_, across);
  relax(across, stride, stiffness_, costs);

  for (int row = 0; row < rows; ++row) {
    if (spans(row, 1) == 0) continue;
    Eigen::ArrayXf totals = Eigen::ArrayXf::Zero(spans(row, 1));
    for (Eigen::Index part = 0; part < offsets_.rows(); ++part) {
      const Eigen::Index first = place(spans(row, 0) + offsets_(part, 0), row + offsets_(part, 1));
      totals += costs.col(part).segment(first, totals.size());
    }
    int column = 0;
    const float cost = totals.minCoeff(&column) / static_cast<float>(offsets_.rows());
    if (cost < best.cost) best = {cost, in_image(spans(row, 0) + column, row)};
  }
  return best;
}

}  // namespace shapefit::lpsm
