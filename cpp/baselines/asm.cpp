#include "baselines/asm.hpp"

#include <cmath>
#include <utility>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit::baselines {
namespace {

constexpr float kFloor = 0.05F;       // of a profile's norm, as a share of the frame's contrast
constexpr float kTolerance = 0.015F;  // a level ends when a step moves less than this (RMS pixels)
// Whole steps overshoot where profiles are ambiguous. The search then never settles.
constexpr float kDamping = 0.5F;

Eigen::Map<const Eigen::VectorXd> coordinates(const Shape& shape) {
  return {reinterpret_cast<const double*>(shape.data()), 2 * shape.size()};
}

}  // namespace

AsmLevel::AsmLevel(int width, int height, bool is_signed, const Shape& mean, const RowMatrix& bases,
                   const RowMatrix& directions, const RowMatrix& means, const RowMatrix& whitening,
                   const RowMatrix& gain, const Eigen::VectorXf& bounds)
    : width_(width),
      height_(height),
      is_signed_(is_signed),
      mean_(mean),
      bases_(bases),
      directions_(padded_transpose(directions)),
      means_(padded_transpose(means)),
      whitening_(padded_transpose(whitening)),
      gain_(padded_transpose(gain)),
      bounds_(bounds) {
  require_range("the frame's width", width, 8, kMaxFrameSide);
  require_range("the frame's height", height, 8, kMaxFrameSide);
  const Eigen::Index profiles = 2 * mean.size();
  const auto has = [&](const RowMatrix& matrix, Eigen::Index columns) {
    return matrix.rows() == profiles && matrix.cols() == columns;
  };
  require(mean.size() >= 3 && bounds.size() > 0 && has(bases, bounds.size()) &&
              has(directions, 2) && has(means, kProfileLength) &&
              has(whitening, kWhiteningLength) && has(gain.transpose(), bounds.size()),
          "a level's profiles do not match its shape model");
  const Eigen::Index padded = directions_.cols();
  point_terms_.setZero(1 + bases.cols(), 2 * padded);
  for (Eigen::Index profile = 0; profile < profiles; ++profile) {
    for (int axis = 0; axis < 2; ++axis) {
      const Eigen::Index coordinate = profile / 2 * 2 + axis;
      point_terms_.col(axis * padded + profile)
          << static_cast<float>(coordinates(mean)[coordinate]),
          bases.row(coordinate).transpose();
    }
  }
}

AsmLevel::Frame AsmLevel::read(const ImageView& image, const Shape& shape) const {
  thread_local Buffer<float> storage;
  const Pose pose = closest_pose(mean_, shape);
  const Plane pixels = resample(image, as_similarity(pose), width_, height_, storage);
  const float gain = contrast_gain(pixels);
  return {pose, pixels, gain > 0 ? kFloor / gain : 1e30F};
}

Eigen::VectorXf AsmLevel::parameters_of(const Shape& shape, const Frame& frame) const {
  const Shape deformation = posed(shape, inverse(frame.pose)) - mean_;
  return bases_.transpose() * coordinates(deformation).cast<float>();
}

Shape AsmLevel::shape_of(const Eigen::VectorXf& parameters, const Frame& frame) const {
  const Eigen::VectorXd deformation = (bases_ * parameters).cast<double>();
  require(deformation.allFinite(), "the fit diverged: the model's weights are too large");
  const auto* points = reinterpret_cast<const Point*>(deformation.data());
  return posed(mean_ + Shape::Map(points, mean_.size()), frame.pose);
}

float AsmLevel::step(const Frame& frame, Eigen::VectorXf& parameters) const {
  const auto& kernel = kernels<BaselineKernels>();
  const Eigen::Index padded = directions_.cols();
  Eigen::VectorXf weights(1 + parameters.size());
  weights << 1, parameters;
  Eigen::Array<float, 4, Eigen::Dynamic, Eigen::RowMajor> work(4, padded);  // x, y, moves, costs
  kernel.combine_rows(rows_of(point_terms_), weights.data(), work.data());
  kernel.search_profiles(
      frame.pixels,
      {static_cast<int>(padded), is_signed_, directions_.data(), means_.data(), whitening_.data()},
      work.data(), frame.floor, work.row(2).data(), work.row(3).data());
  for (int axis = 0; axis < 2; ++axis) {
    const auto mean = point_terms_.row(0).segment(axis * padded, padded).array();
    work.row(2) += directions_.row(axis).array() * (work.row(axis) - mean);
  }
  Eigen::VectorXf padded_target(gain_.cols());
  kernel.combine_rows(rows_of(gain_), work.row(2).data(), padded_target.data());
  const auto target = padded_target.head(parameters.size());
  parameters += kDamping * (target.cwiseMin(bounds_).cwiseMax(-bounds_) - parameters);
  return -work.row(3).head(2 * mean_.size()).mean();
}

void AsmParts::validate() const {
  shapefit::validate(placements);
  require_range<std::size_t>("the number of levels", levels.size(), 1, 8);
  require_range("iterations", iterations, 1, 100);
  for (const AsmLevel& level : levels) {
    require(level.mean().size() == levels[0].mean().size(), "the levels differ in their landmarks");
  }
}

Asm::Asm(AsmParts parts) : parts_(std::move(parts)) { parts_.validate(); }

Fit Asm::refine(const ImageView& image, const Shape& start, bool trace) const {
  const float tolerance = kTolerance * std::sqrt(static_cast<float>(landmark_count()));
  return parts_.fit(image, start, trace,
                    [&](const AsmLevel& level, const AsmLevel::Frame& frame,
                        Eigen::VectorXf& parameters, const auto& record) {
                      for (int iteration = 0; iteration < parts_.iterations; ++iteration) {
                        const Eigen::VectorXf before = parameters;
                        level.step(frame, parameters);
                        record();
                        if ((parameters - before).norm() < tolerance) break;
                      }
                    });
}

}  // namespace shapefit::baselines
