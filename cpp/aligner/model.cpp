#include "aligner/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

// For each effort, the most rotations and hands that are tried in a box.
constexpr std::array<int, kMaxEffort> kMostChoices{3, 6, 12};

// Below these presences, another start is worth its time.
constexpr float kSure = 0.9F;
constexpr float kLikely = 0.5F;
constexpr float kRetryOdds =
    3;  // the first start is the likelier, so a later one must beat it well
constexpr double kSidestep = 0.1;  // of the diagonal
constexpr float kLeastRating = 0.05F;
// Runs that end farther apart than this RMS share of the diagonal have found different things.
constexpr double kSameObject = 0.05;

float odds(float presence) { return presence / (1.001F - presence); }

Frame& thread_frame() {
  thread_local Frame frame;
  return frame;
}

Shape reflection(const Shape& shape) { return shape.unaryExpr(&reflect); }

Shape in_image(const View& view, const Shape& shape) {
  return view.reflected ? reflection(shape) : shape;
}

Shape mean_in_pose_of(const Shape& mean, const Shape& shape) {
  return posed(mean, closest_pose(mean, shape));
}

}  // namespace

Model::Model(Parts parts) : parts_(std::move(parts)) {
  const Eigen::Index count = landmark_count();
  const auto levels = static_cast<int>(parts_.levels.size());
  validate(parts_.placements);
  require_range("the number of levels", levels, 1, 16);
  require_range("usual_levels", parts_.usual_levels, 1, levels);
  require_range("judged_levels", parts_.judged_levels, 1, parts_.usual_levels);
  for (const Level& level : parts_.levels) level.validate(count);
  parts_.judge.validate(parts_.levels[parts_.judged_levels - 1]);
  require(parts_.mirror.size() == 0 ||
              (parts_.mirror.size() == count && parts_.mirror.minCoeff() >= 0 &&
               parts_.mirror.maxCoeff() < count),
          "the mirror does not match the landmarks");
  const auto choices = static_cast<int>(parts_.placements.size()) * (parts_.two_handed ? 2 : 1);
  const Chooser& chooser = parts_.chooser;
  require((choices > 1) == (chooser.regressor != nullptr), "the chooser does not match the model");
  if (chooser.regressor) {
    chooser.layout().validate();
    require_range("the chooser's size", chooser.size, 8.0, 1e3);
    chooser.regressor->validate(chooser.layout(), chooser.grid.x.size(), Chooser::kInputs, choices);
  }
}

Model::Attempt Model::attempt(const View& view, const Shape& start) const {
  Frame& frame = thread_frame();
  Attempt result{view, {}, {}, 0};
  result.paths.reserve(parts_.levels.size());
  for (int level = 0; level < parts_.judged_levels; ++level) {
    result.paths.push_back(
        parts_.levels[level].run(view, level == 0 ? start : result.shape(), frame));
  }
  const Level& level = parts_.levels[parts_.judged_levels - 1];
  result.evidence = parts_.judge.examine(level, frame, result.paths.back());
  result.presence = frame.is_blank() ? 0 : parts_.judge.presence(result.evidence);
  return result;
}

// A shape has the hand of whichever is closer to the mean shape: itself, or its reflection.
bool Model::is_reflected(const Shape& shape) const {
  return parts_.two_handed && shape.size() == landmark_count() &&
         std::norm(parts_.mean.dot(reflection(shape))) > std::norm(parts_.mean.dot(shape));
}

Shape Model::mean_in_hand_of(const Shape& shape) const {
  return is_reflected(shape) ? reflection(parts_.mean) : parts_.mean;
}

Model::Attempt Model::attempt(const ImageView& image, const Shape& start) const {
  pose_of_shape(mean_in_hand_of(start), start, image);
  const View view{image, is_reflected(start)};
  return attempt(view, in_image(view, start));
}

Model::Attempt Model::attempt(const ImageView& image, const Box& box, int choice) const {
  const auto rotations = static_cast<int>(parts_.placements.size());
  const bool reflected = choice >= rotations;
  const Pose pose = pose_in_box(parts_.placements[reflected ? choice - rotations : choice],
                                reflected ? Box{-box[2], box[1], -box[0], box[3]} : box);
  return attempt(View{image, reflected}, posed(parts_.mean, pose));
}

Eigen::VectorXf Model::rate_choices(const ImageView& image, const Box& box) const {
  const Chooser& chooser = parts_.chooser;
  const Point sides(box[2] - box[0], box[3] - box[1]);
  const double scale = std::abs(sides) / chooser.size;
  const Point origin =
      Point(box[0], box[1]) + 0.5 * sides - Point(0.5, 0.5) * (scale * (chooser.side - 1));
  Frame& frame = thread_frame();
  frame.read({image, false}, {scale, origin}, chooser.layout(), chooser.grid);
  const auto slant = static_cast<float>(std::cos(2 * std::arg(sides)));
  const std::array<float, Chooser::kInputs> inputs{slant, slant * slant};
  Eigen::VectorXf ratings = Eigen::VectorXf::Zero(
      static_cast<Eigen::Index>(parts_.placements.size()) * (parts_.two_handed ? 2 : 1));
  chooser.regressor->add(frame, chooser.grid, inputs.data(), ratings.data());
  return ratings;
}

Fit Model::fit(const ImageView& image, const Box& box, int effort, bool trace) const {
  require_range("effort", effort, 1, kMaxEffort);
  const int choices = kMostChoices[effort - 1];
  require_box(box, image);
  if (!parts_.chooser.regressor) return finish(attempt(image, box, 0), effort, trace);

  Eigen::VectorXf ratings = rate_choices(image, box);
  // An attempt, and the odds that it is right by the judge and the chooser together.
  const auto try_next = [&] {
    int choice = 0;
    const float rating = std::max(ratings.maxCoeff(&choice), kLeastRating);
    ratings[choice] = std::numeric_limits<float>::lowest();
    Attempt next = attempt(image, box, choice);
    const float joint_odds = rating * rating * odds(next.presence);
    return std::pair(std::move(next), joint_odds);
  };
  auto [best, best_odds] = try_next();
  for (int tried = 1; tried < std::min<Eigen::Index>(choices, ratings.size()); ++tried) {
    if (effort == 1 && best.presence >= kSure) break;
    auto [rival, its_odds] = try_next();
    if (its_odds > best_odds) std::tie(best, best_odds) = std::pair(std::move(rival), its_odds);
  }
  return finish(std::move(best), effort, trace);
}

Fit Model::fit(const ImageView& image, const Shape& start, int effort, bool trace) const {
  require_range("effort", effort, 1, kMaxEffort);
  return finish(attempt(image, start), effort, trace);
}

Fit Model::verify(const ImageView& image, const Shape& start) const {
  Attempt only = attempt(image, start);
  return conclude(only, parts_.judged_levels);
}

Fit Model::follow(const ImageView& image, const Shape& start) const {
  Attempt only = attempt(image, start);
  return conclude(only, parts_.usual_levels);
}

Fit Model::finish(Attempt best, int effort, bool trace) const {
  const Pose start = closest_pose(parts_.mean, best.paths[0].in_view(0));
  const auto try_again = [&](const Shape& from) {
    Attempt again = attempt(best.view, from);
    if (odds(again.presence) > kRetryOdds * odds(best.presence)) best = std::move(again);
  };
  // A start that was far off often ends near enough for a second pass. If not, one beside it may.
  if (best.presence < kSure) try_again(mean_in_pose_of(parts_.mean, best.shape()));
  for (const Point side : {Point(1, 0), Point(-1, 0), Point(0, 1), Point(0, -1)}) {
    if (best.presence >= kLikely || best.presence == 0) break;
    try_again(posed(parts_.mean, {start.turn, start.shift + kSidestep * side * start.turn}));
  }
  Fit fit =
      conclude(best, effort == 1 ? parts_.usual_levels : static_cast<int>(parts_.levels.size()));
  if (trace) add_trace(best, fit);
  if (effort < kMaxEffort) return fit;

  const Fit second = repeat(best);
  const double size = std::abs(closest_pose(parts_.mean, best.shape()).turn);
  const bool agree =
      (second.points - fit.points).norm() <= kSameObject * size * std::sqrt(landmark_count());
  const float share = agree ? 0.5F : static_cast<float>(second.presence > fit.presence);
  fit.points += share * (second.points - fit.points);
  fit.evidence.score += share * (second.evidence.score - fit.evidence.score);
  fit.confidence += share * (second.confidence - fit.confidence);
  fit.point_confidence += share * (second.point_confidence - fit.point_confidence);
  ++fit.iterations;
  if (trace) {
    fit.iterates.push_back(fit.points);
    fit.scores.push_back(fit.evidence.score);
  }
  return fit;
}

// Takes the attempt through the levels after the judged ones.
Fit Model::conclude(Attempt& attempt, int levels) const {
  for (auto level = static_cast<int>(attempt.paths.size()); level < levels; ++level) {
    attempt.paths.push_back(
        parts_.levels[level].run(attempt.view, attempt.shape(), thread_frame()));
  }
  Fit fit;
  fit.points = in_image(attempt.view, attempt.shape());
  require(fit.points.allFinite(), "the steps diverged: the model's weights are too large");
  fit.evidence = attempt.evidence;
  fit.presence = attempt.presence;
  const auto possible = static_cast<float>(attempt.presence > 0);
  fit.confidence = possible * parts_.judge.confidence(fit.evidence);
  fit.point_confidence = possible * parts_.judge.point_confidence(fit.evidence);
  for (const Path& path : attempt.paths) fit.iterations += static_cast<int>(path.shapes.cols()) - 1;
  return fit;
}

// Another run, from the first one's pose. A symmetric object is seen mirrored, which the steps
// treat as a new picture. More runs would only repeat the errors of these two.
Fit Model::repeat(const Attempt& first) const {
  const bool mirrors = parts_.mirror.size() > 0;
  Shape shape = first.shape();
  if (mirrors) shape = reflection(shape(parts_.mirror));
  Attempt run = attempt(View{first.view.image, first.view.reflected != mirrors},
                        mean_in_pose_of(parts_.mean, shape));
  Fit fit = conclude(run, static_cast<int>(parts_.levels.size()));
  if (mirrors) {
    fit.points = Shape(fit.points(parts_.mirror));
    fit.point_confidence = Eigen::VectorXf(fit.point_confidence(parts_.mirror));
  }
  return fit;
}

void Model::add_trace(const Attempt& attempt, Fit& fit) const {
  const Pose& pose = attempt.paths[parts_.judged_levels - 1].pose;
  Frame& frame = thread_frame();
  frame.read(attempt.view, pose, parts_.levels[parts_.judged_levels - 1].layout, Places());
  for (const Path& path : attempt.paths) {
    for (Eigen::Index step = fit.iterates.empty() ? 0 : 1; step < path.shapes.cols(); ++step) {
      const Shape shape = path.in_view(step);
      fit.iterates.push_back(in_image(attempt.view, shape));
      fit.scores.push_back(parts_.judge.score_of(frame, in_frame(shape, pose)));
    }
  }
}

}  // namespace shapefit::aligner
