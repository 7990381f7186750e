#include "baselines/triangulated.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "baselines/kernels.hpp"
#include "image/filters.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit::baselines {
namespace {

using Spot = std::complex<float>;
constexpr int kMaxCandidates = 256;
constexpr float kBlur = 1;
constexpr int kSamplesOnSide = 5;

// The nearest of the sampled edge pixels to each start. The start itself comes first, and fills up.
Eigen::MatrixXcf choose_candidates(const Plane& frame, const Eigen::VectorXcf& starts, int count) {
  std::vector<Spot> edges;
  for (const auto& [x, y] : canny(frame, kBlur, 0.6F, 1.2F)) {
    // One pixel in three, evenly along an edge of almost any direction.
    if ((x + 2 * y + x / 3) % 3 == 0) edges.emplace_back(x, y);
  }
  Eigen::MatrixXcf candidates = starts.replicate(1, count);
  const auto taken = std::min<std::ptrdiff_t>(count - 1, static_cast<std::ptrdiff_t>(edges.size()));
  for (Eigen::Index landmark = 0; landmark < starts.size(); ++landmark) {
    const Spot start = starts[landmark];
    std::partial_sort(edges.begin(), edges.begin() + taken, edges.end(),
                      [=](Spot a, Spot b) { return std::norm(a - start) < std::norm(b - start); });
    candidates.row(landmark).segment(1, taken) = Eigen::RowVectorXcf::Map(edges.data(), taken);
  }
  return candidates;
}

// Each pixel's gradient g, as g / (|g| + the mean |g|), so that no one edge outweighs the rest.
Eigen::ArrayXXcf soft_gradients(const Plane& frame) {
  thread_local Buffer<float> storage;
  const Plane blurred = gaussian_blur(frame, kBlur, storage);
  const Eigen::Map<const Eigen::ArrayXXf, 0, Eigen::OuterStride<>> pixels(
      blurred.data, frame.width, frame.height, Eigen::OuterStride<>(blurred.stride));
  const int width = frame.width - 2;
  const int height = frame.height - 2;
  Eigen::ArrayXXcf gradients = Eigen::ArrayXXcf::Zero(frame.width, frame.height);
  auto inner = gradients.block(1, 1, width, height);
  inner.real() = pixels.block(2, 1, width, height) - pixels.block(0, 1, width, height);
  inner.imag() = pixels.block(1, 2, width, height) - pixels.block(1, 0, width, height);
  const float gain = contrast_gain(frame);
  const Eigen::ArrayXXf lengths = (gain * gradients).abs2().sqrt();
  return gradients * (gain / (lengths + lengths.mean() + 1e-9F));
}

// The mean size of the gradient across the line from `from` to `to`.
float edge_strength(const Eigen::ArrayXXcf& gradients, Spot from, Spot to) {
  const Spot span = to - from;
  float total = 0;
  for (int sample = 0; sample < kSamplesOnSide; ++sample) {
    const Spot at = from + span * (static_cast<float>(sample) / (kSamplesOnSide - 1));
    const auto pixel = [](float position, Eigen::Index size) {
      const float inside = std::min(static_cast<float>(size - 1), std::max(0.0F, position + 0.5F));
      return static_cast<Eigen::Index>(inside);
    };
    const Spot g =
        gradients(pixel(at.real(), gradients.rows()), pixel(at.imag(), gradients.cols()));
    total += std::abs(g.real() * span.imag() - g.imag() * span.real());
  }
  return total / (kSamplesOnSide * std::sqrt(std::norm(span) + 0.25F));
}

}  // namespace

Mesh::Mesh(const Shape& mean, const Eigen::MatrixX3i& triangles, Eigen::VectorXf stiffness)
    : triangles_(triangles),
      stiffness_(std::move(stiffness)),
      sides_(2 * triangles.rows() + 1, 2),
      bases_(triangles.rows()),
      alpha_terms_(triangles.rows(), 3),
      beta_terms_(triangles.rows(), 3) {
  const Eigen::Index count = triangles.rows();
  require(count > 0 && count == mean.size() - 2 && stiffness_.size() == count &&
              triangles.minCoeff() >= 0 && triangles.maxCoeff() < mean.size(),
          "the triangles do not match the landmarks");
  std::vector<bool> placed(mean.size());
  sides_.row(0) = triangles.row(0).head<2>();
  placed[sides_(0, 0)] = placed[sides_(0, 1)] = true;
  for (Eigen::Index index = 0; index < count; ++index) {
    const auto corners = triangles.row(index);
    int base = 0;
    while (base <= 2 * index && sides_.row(base) != corners.head<2>()) ++base;
    require(base <= 2 * index && corners[0] != corners[1] && !placed[corners[2]],
            "the triangles are not joined as a tree");
    placed[corners[2]] = true;
    bases_[index] = base;
    sides_.middleRows<2>(2 * index + 1) << corners[0], corners[2], corners[1], corners[2];
    // Up to one common factor, alpha = sum_i conj(s_i) z_i and beta = -sum_i s_i z_i, where s_i is
    // the model's side opposite corner i.
    for (int corner = 0; corner < 3; ++corner) {
      const Spot opposite(mean[corners[(corner + 1) % 3]] - mean[corners[(corner + 2) % 3]]);
      alpha_terms_(index, corner) = std::conj(opposite);
      beta_terms_(index, corner) = opposite;
    }
  }
}

Mesh::Match Mesh::match(const Eigen::MatrixXcf& candidates, std::vector<RowMatrix> sides) const {
  const auto count = static_cast<int>(candidates.cols());
  require(
      count > 0 && count % kMaxLanes == 0 && candidates.rows() == triangles_.rows() + 2 &&
          static_cast<Eigen::Index>(sides.size()) == sides_.rows() &&
          std::all_of(
              sides.begin(), sides.end(),
              [&](const RowMatrix& side) { return side.rows() == count && side.cols() == count; }),
      "each landmark needs a multiple of ", kMaxLanes, " candidates, and each side their costs");
  RowMatrix terms(12, count);
  const auto view_of = [&](Eigen::Index index) {
    const Spot origin = candidates(triangles_(index, 0), 0);  // keeps the sums small
    for (Eigen::Index corner = 0; corner < 3; ++corner) {
      const Eigen::RowVectorXcf spots = candidates.row(triangles_(index, corner)).array() - origin;
      const Eigen::RowVectorXcf alphas = alpha_terms_(index, corner) * spots;
      const Eigen::RowVectorXcf betas = beta_terms_(index, corner) * spots;
      terms.middleRows<4>(4 * corner) << alphas.real(), alphas.imag(), betas.real(), betas.imag();
    }
    return TriangleView{count,
                        {terms.row(0).data(), terms.row(4).data(), terms.row(8).data()},
                        stiffness_[index],
                        sides[2 * index + 1].data(),
                        sides[2 * index + 2].data()};
  };
  const auto& kernel = kernels<BaselineKernels>();
  for (Eigen::Index index = triangles_.rows() - 1; index >= 0; --index) {
    kernel.eliminate(view_of(index), sides[bases_[index]].data());
  }
  Match best{Eigen::VectorXi::Zero(candidates.rows()), 0};
  Eigen::VectorXi& choices = best.choices;
  best.cost = sides[0].minCoeff(&choices[sides_(0, 0)], &choices[sides_(0, 1)]);
  Eigen::VectorXf costs(count);
  for (Eigen::Index index = 0; index < triangles_.rows(); ++index) {
    const auto corners = triangles_.row(index);
    kernel.corner_costs(view_of(index), choices[corners[0]], choices[corners[1]], costs.data());
    costs.minCoeff(&choices[corners[2]]);
  }
  return best;
}

TriangulatedDp::TriangulatedDp(Parts parts) : parts_(std::move(parts)) {
  require_range("the frame's width", parts_.width, 8, kMaxFrameSide);
  require_range("the frame's height", parts_.height, 8, kMaxFrameSide);
  require_range("candidates", parts_.candidates, kMaxLanes, kMaxCandidates);
  validate(parts_.placements);
  const Eigen::Index sides = parts_.mesh.sides().rows();
  require(parts_.edge_weights.size() == sides && sides == 2 * landmark_count() - 3 &&
              parts_.candidates % kMaxLanes == 0,
          "the mesh, its weights and its candidates do not match");
}

Fit TriangulatedDp::refine(const ImageView& image, const Shape& start, bool trace) const {
  thread_local Buffer<float> storage;
  const Pose pose = closest_pose(parts_.mean, start);
  const Plane frame = resample(image, as_similarity(pose), parts_.width, parts_.height, storage);
  const Eigen::ArrayXXcf gradients = soft_gradients(frame);
  const Eigen::VectorXcf starts = posed(start, inverse(pose)).cast<Spot>();
  const Eigen::MatrixXcf candidates = choose_candidates(frame, starts, parts_.candidates);
  const RowMatrix pulls = parts_.pull * (candidates.colwise() - starts).cwiseAbs2();

  std::vector<RowMatrix> sides;
  for (Eigen::Index side = 0; side < parts_.edge_weights.size(); ++side) {
    const int from = parts_.mesh.sides()(side, 0);
    const int to = parts_.mesh.sides()(side, 1);
    const float weight = parts_.edge_weights[side];
    RowMatrix& costs = sides.emplace_back(RowMatrix::NullaryExpr(
        parts_.candidates, parts_.candidates, [&](Eigen::Index i, Eigen::Index j) {
          return weight == 0
                     ? 0
                     : -weight * edge_strength(gradients, candidates(from, i), candidates(to, j));
        }));
    // Each landmark's own cost goes with one of its sides.
    if (side % 2 == 0) costs.rowwise() += pulls.row(to);
    if (side == 0) costs.colwise() += pulls.row(from).transpose();
  }
  const Mesh::Match match = parts_.mesh.match(candidates, std::move(sides));
  const Shape matched = Shape::NullaryExpr(landmark_count(), [&](Eigen::Index index) {
    return Point(candidates(index, match.choices[index]));
  });
  Fit fit{posed(matched, pose), -match.cost, 1, {}, {}};
  if (trace) {
    fit.iterates = {start, fit.points};
    fit.scores = {std::nanf(""), fit.score};
  }
  return fit;
}

}  // namespace shapefit::baselines
