#include "bdm/model.hpp"

#include <algorithm>
#include <utility>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit::bdm {
namespace {

// std::complex is laid out as two doubles, so a shape is also the vector (x_1, y_1, x_2, ...).
Eigen::Map<Eigen::VectorXd> coordinates(Shape& shape) {
  return {reinterpret_cast<double*>(shape.data()), 2 * shape.size()};
}

}  // namespace

Model::Model(Parts parts) : parts_(std::move(parts)) {
  require_range("the frame's width", parts_.frame_width, 8, kMaxFrameSide);
  require_range("the frame's height", parts_.frame_height, 8, kMaxFrameSide);
  const Eigen::Index count = parts_.bases.cols();
  require(landmark_count() >= 3 && parts_.bases.rows() == 2 * landmark_count() &&
              parts_.spreads.size() == count,
          "the mean shape, its bases and their spreads do not match");
  validate(parts_.placements);
  require_range<std::size_t>("the number of stages", parts_.stages.size(), 1, 16);
  for (const Stage& stage : parts_.stages) {
    require(stage.score && stage.score->parameter_count() == count &&
                stage.directions.rows() == count && stage.directions.cols() == count &&
                stage.curvatures.size() == count,
            "a stage does not match the ", count, " shape parameters");
    require(stage.score->options().bins == parts_.stages[0].score->options().bins,
            "the stages differ in their bins");
    require_range("iterations", stage.iterations, 1, 1000);
    require_range("momentum", stage.momentum, 0.0F, 0.95F);
    require_range("prior", stage.prior_weight, 0.0F, 1e3F);
    require((stage.curvatures.array() + stage.prior_weight > 0).all(),
            "a stage's curvatures are not all positive");
  }
  require((parts_.spreads.array() > 0).all(), "the parameters' spreads are not all positive");
}

const HistogramView& Model::read_frame(const ImageView& image, const Pose& pose) const {
  thread_local Buffer<float> pixels;
  thread_local IntegralHistogram histogram;
  histogram.compute(
      resample(image, as_similarity(pose), parts_.frame_width, parts_.frame_height, pixels),
      parts_.stages[0].score->options());
  return histogram.view();
}

Eigen::VectorXf Model::parameters_of(const Shape& shape, const Pose& pose) const {
  Shape deformation = ((shape.array() - pose.shift) * (1.0 / pose.turn)).matrix() - parts_.mean;
  return (parts_.bases.transpose() * coordinates(deformation)).cast<float>();
}

// Equation 1, s(p) = s_0 + sum_i p_i s_i, taken from the frame to the image.
Shape Model::shape_of(const Eigen::VectorXf& parameters, const Pose& pose) const {
  Shape shape = parts_.mean;
  coordinates(shape).noalias() += parts_.bases * parameters.cast<double>();
  return pose.turn * shape.array() + pose.shift;
}

// A start is taken to be the true shape plus noise that follows the training spreads. The distance
// that the fit has covered tells how strong the noise is. The product of that likelihood and the
// shape model's Gaussian is the prior: tight round a good start, and the model's own for a bad one.
void Model::weigh_start(const Eigen::VectorXf& start, const Eigen::VectorXf& parameters,
                        Prior& prior) const {
  constexpr float kLeastNoise = 0.15F;
  const float noise =
      kLeastNoise + (parameters - start).squaredNorm() / parts_.spreads.squaredNorm();
  prior.mean = start / (1 + noise);
  prior.width = noise / (1 + noise);
}

std::pair<Fit, float> Model::fit_in_frame(const ImageView& image, const Pose& pose,
                                          Eigen::VectorXf parameters, bool trusted,
                                          bool trace) const {
  const Eigen::VectorXf start = parameters;
  Prior prior{Eigen::VectorXf::Zero(start.size()), parts_.spreads.cwiseAbs2().cwiseInverse(), 1};
  const HistogramView& histogram = read_frame(image, pose);
  Fit fit;
  ScoreSurface surface;
  Observer observe;
  if (trace) {
    surface.reset(*parts_.stages.back().score, histogram);
    observe = [&](const Eigen::VectorXf& iterate) {
      Eigen::VectorXf gradient;
      fit.iterates.push_back(shape_of(iterate, pose));
      fit.scores.push_back(surface.evaluate(iterate, gradient));
    };
    observe(parameters);
  }
  float evidence = 0;
  for (const Stage& stage : parts_.stages) {
    const Summit summit = climb(stage, histogram, prior, parameters, observe);
    fit.score = summit.score;
    fit.iterations += summit.iterations;
    evidence += summit.score;
    if (trusted) weigh_start(start, parameters, prior);
  }
  fit.points = shape_of(parameters, pose);
  require(fit.points.allFinite(), "the ascent diverged: the model's step is too large");
  return {std::move(fit), evidence};
}

Fit Model::fit(const ImageView& image, const Shape& start, bool trace) const {
  const Pose pose = pose_of_shape(parts_.mean, start, image);
  return fit_in_frame(image, pose, parameters_of(start, pose), true, trace).first;
}

Fit Model::fit(const ImageView& image, const Box& box, bool trace) const {
  require_box(box, image);
  const auto fit_placed = [&](const BoxPlacement& placement, bool traced) {
    return fit_in_frame(image, pose_in_box(placement, box),
                        Eigen::VectorXf::Zero(parts_.spreads.size()), false, traced);
  };
  if (parts_.placements.size() == 1) return fit_placed(parts_.placements[0], trace).first;

  std::pair<Fit, float> best = fit_placed(parts_.placements[0], false);
  for (std::size_t index = 1; index < parts_.placements.size(); ++index) {
    auto candidate = fit_placed(parts_.placements[index], false);
    if (candidate.second > best.second) best = std::move(candidate);
  }
  // The winner's frame may still be turned a little, which blurs its blocks.
  const Pose pose = closest_pose(parts_.mean, best.first.points);
  return fit_in_frame(image, pose, parameters_of(best.first.points, pose), false, trace).first;
}

std::pair<Eigen::VectorXf, RowMatrix> Model::evaluate(const ImageView& image, const Shape& shape,
                                                      const RowMatrix& offsets) const {
  require(offsets.cols() == parts_.bases.cols(), "an offset has ", offsets.cols(),
          " values, but the model has ", parts_.bases.cols(), " shape parameters");
  require(offsets.allFinite(), "the offsets are not all finite");
  const Pose pose = pose_of_shape(parts_.mean, shape, image);
  const Eigen::VectorXf parameters = parameters_of(shape, pose);
  ScoreSurface surface;
  surface.reset(*parts_.stages.back().score, read_frame(image, pose));
  Eigen::VectorXf scores(offsets.rows());
  RowMatrix gradients(offsets.rows(), offsets.cols());
  Eigen::VectorXf gradient;
  for (Eigen::Index row = 0; row < offsets.rows(); ++row) {
    scores[row] = surface.evaluate(parameters + offsets.row(row).transpose(), gradient);
    gradients.row(row) = gradient;
  }
  return {std::move(scores), std::move(gradients)};
}

}  // namespace shapefit::bdm
