#include "baselines/condensation.hpp"

#include <utility>

#include "platform/require.hpp"

namespace shapefit::baselines {
namespace {

constexpr float kCooling = 0.6F;  // of the diffusion, from one round to the next
constexpr int kDriftSteps = 2;

}  // namespace

CondensationAsm::CondensationAsm(AsmParts parts, RowMatrix noise, float sharpness)
    : parts_(std::move(parts)), noise_(std::move(noise)), sharpness_(sharpness) {
  parts_.validate();
  require_range<Eigen::Index>("the number of particles", noise_.rows(), 1, 10'000);
  require_range("sharpness", sharpness, 0.0F, 1e3F);
  for (const AsmLevel& level : parts_.levels) {
    require(level.parameter_count() == noise_.cols(), "the noise does not match the shape model");
  }
}

Eigen::VectorXf CondensationAsm::condense(const AsmLevel& level, const AsmLevel::Frame& frame,
                                          int round, float spread,
                                          Eigen::MatrixXf& particles) const {
  const Eigen::Index count = particles.cols();
  Eigen::VectorXf weights(count);
  Eigen::VectorXf particle;
  for (Eigen::Index index = 0; index < count; ++index) {
    const auto change = noise_.row((index + Eigen::Index{37} * round) % count).transpose();
    particle = particles.col(index) + spread * change;
    for (int step = 0; step < kDriftSteps; ++step) level.step(frame, particle);
    weights[index] = level.step(frame, particle);
    particles.col(index) = particle;
  }
  weights = (sharpness_ * (weights.array() - weights.maxCoeff())).exp();
  weights /= weights.sum();

  // In place of resampling, a light particle gives way to the mean, and a heavy one stays. A draw
  // would jump with the last bit of a weight, so that rounding would decide the fit.
  Eigen::VectorXf mean = particles * weights;
  const Eigen::ArrayXf copies = static_cast<float>(count) * weights;
  particles.colwise() -= mean;
  particles *= (copies / (1 + copies)).matrix().asDiagonal();
  particles.colwise() += mean;
  return mean;
}

Fit CondensationAsm::refine(const ImageView& image, const Shape& start, bool trace) const {
  // The noise is in a level's own pixels, so each finer level searches a smaller part of the image.
  return parts_.fit(image, start, trace,
                    [&](const AsmLevel& level, const AsmLevel::Frame& frame,
                        Eigen::VectorXf& parameters, const auto& record) {
                      Eigen::MatrixXf particles = parameters.replicate(1, noise_.rows());
                      float spread = 1;
                      for (int round = 0; round < parts_.iterations; ++round) {
                        parameters = condense(level, frame, round, spread, particles);
                        spread *= kCooling;
                        record();
                      }
                    });
}

}  // namespace shapefit::baselines
