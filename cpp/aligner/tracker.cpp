#include "aligner/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/require.hpp"

namespace shapefit::aligner {
namespace {

// Distances are in diagonals of the object.
constexpr double kReach = 0.3;        // of the patch's search, round the expected place
constexpr double kReachGrowth = 0.1;  // for each frame that the object has been lost
constexpr double kLongestReach = 1.2;
constexpr float kPenalty = 0.6F;
constexpr float kFirstPenalty = 0.15F;  // while the velocity is unknown
constexpr double kLongestJump = 0.15;   // from the patch's place to the fit's
constexpr double kLargestGrowth = 0.25;
constexpr double kSamePlace = 0.12;  // for each side of two boxes

// What a fit needs, to count as the object. A sure one needs no likeness while it is followed.
struct Bar {
  float presence;
  float likeness;
};
constexpr Bar kWhileFollowed{0.15F, 0.3F};
constexpr Bar kWhileHidden{0.5F, 0.4F};
constexpr Bar kWhileLost{0.5F, 0.65F};
constexpr Bar kWhileLongLost{0.9F, 0.5F};  // it may have turned round
constexpr Bar kAnywhere{0.95F, 0.85F};
constexpr float kSure = 0.99F;
constexpr float kCarryingLikeness = 0.75F;  // with this, the patch alone may move the shape
constexpr int kMostCarried = 15;
constexpr int kMostShared = 8;
constexpr int kHiddenFrames = 3;  // an object is hidden for this long, and then lost
constexpr int kLongLost = 8;
constexpr int kSweepEvery = 3;  // frames, at first
constexpr int kEagerFrames = 15;
constexpr double kMostPlaces = 1e6;

// How much of each frame's news is taken up.
constexpr float kPatchRate = 0.08F;
constexpr double kVelocityRate = 0.25;
constexpr double kSlowestPoseRate = 0.1;
constexpr double kSlowestShapeRate = 0.1;
constexpr double kCoasting = 0.95;

bool lies_in(const std::vector<Box>& boxes, Point point) {
  return std::any_of(boxes.begin(), boxes.end(), [&](const Box& box) {
    return box[0] <= point.real() && point.real() <= box[2] && box[1] <= point.imag() &&
           point.imag() <= box[3];
  });
}

// Whether one of the boxes is all but the shape's own.
bool coincides(const std::vector<Box>& boxes, const Shape& shape) {
  const Box own = extent(shape);
  const double reach = kSamePlace * std::abs(Point(own[2] - own[0], own[3] - own[1]));
  return std::any_of(boxes.begin(), boxes.end(), [&](const Box& box) {
    return (Eigen::Array4d(box.data()) - Eigen::Array4d(own.data())).abs().maxCoeff() < reach;
  });
}

Point inside(const ImageView& image, Point point) {
  return {std::clamp(point.real(), 0.0, image.width - 1.0),
          std::clamp(point.imag(), 0.0, image.height - 1.0)};
}

// A point moves by the share m^2 / (m^2 + jitter^2) of its way, where m is the larger of the
// shape's move and half its own. So it never lags by much more than the jitter.
Shape smoothed(const Shape& last, const Shape& fitted, double jitter) {
  const Eigen::ArrayXd squares = (fitted - last).cwiseAbs2();
  const Eigen::ArrayXd moves = (squares / 4).max(squares.mean()) + 1e-30;
  const Eigen::ArrayXd shares = (moves / (moves + jitter * jitter)).max(kSlowestShapeRate);
  return last.array() + shares * (fitted - last).array();
}

}  // namespace

Tracker::Tracker(const Model& model, double jitter)
    : model_(model), jitter_(jitter), patch_(model.mean()) {
  require_range("the jitter", jitter, 0.0, 1e6);
}

void Tracker::begin(const ImageView& image, const Shape& shape) {
  const Shape mean = model_.mean_in_hand_of(shape);
  const Pose pose = pose_of_shape(mean, shape, image);
  patch_.learn(image, pose, 1);
  mean_ = mean;
  pose_ = pose;
  last_ = model_.follow(image, shape);
  last_.points = shape;
  velocity_ = 0;
  steps_ = carried_ = shared_ = lost_ = 0;
}

bool Tracker::recognises(const ImageView& image, const Shape& shape,
                         const std::vector<Box>& taken) const {
  require(mean_.size() > 0, "the tracker has no object yet");
  const Pose pose = pose_of_shape(model_.mean_in_hand_of(shape), shape, image);
  return !lies_in(taken, pose.shift) &&
         patch_.find(image, pose, {0.05, 0.05}, 0).likeness > kWhileLost.likeness;
}

// From the mean shape: a start with the last frame's deformation would hand its errors on.
std::optional<Fit> Tracker::fit_at(const ImageView& image, Point centre) const {
  Fit fit = model_.follow(image, posed(mean_, {pose_.turn, inside(image, centre)}));
  const Pose pose = closest_pose(mean_, fit.points);
  const bool is_near = std::abs(pose.shift - centre) < kLongestJump * std::abs(pose_.turn) &&
                       std::abs(std::log(std::abs(pose.turn / pose_.turn))) < kLargestGrowth;
  return is_near ? std::optional(std::move(fit)) : std::nullopt;
}

std::optional<Fit> Tracker::sweep(const ImageView& image) const {
  const Point half(image.width / 2.0, image.height / 2.0);
  const Point corners[] = {half / pose_.turn, std::conj(half) / pose_.turn};
  const Point reach(std::max(std::abs(corners[0].real()), std::abs(corners[1].real())),
                    std::max(std::abs(corners[0].imag()), std::abs(corners[1].imag())));
  if (patch_.places(reach) > kMostPlaces) return std::nullopt;
  const Patch::Match match = patch_.find(image, {pose_.turn, half}, reach, 0);
  if (match.likeness < kAnywhere.likeness) return std::nullopt;
  std::optional<Fit> fit = fit_at(image, match.centre);
  return fit && fit->presence > kAnywhere.presence ? fit : std::nullopt;
}

std::optional<Fit> Tracker::update(const ImageView& image, const std::vector<Box>& taken) {
  require(mean_.size() > 0, "the tracker has no object yet");
  const Point expected = inside(image, pose_.shift + velocity_);
  const double reach = std::min(kReach + kReachGrowth * lost_, kLongestReach);
  const Patch::Match match = patch_.find(image, {pose_.turn, expected}, {reach, reach},
                                         steps_ == 0 ? kFirstPenalty : kPenalty);
  Bar bar = lost_ == 0 ? kWhileFollowed : lost_ <= kHiddenFrames ? kWhileHidden : kWhileLost;
  if (lost_ > kLongLost && match.likeness <= bar.likeness) bar = kWhileLongLost;
  const bool is_alike = match.likeness > bar.likeness;
  const auto is_free = [&](const Fit& fit) { return !lies_in(taken, fit.points.mean()); };

  // Of two trackers on one object, the one that knows it less well lets go, and coasts on.
  bool yields = false;
  if (is_alike || lost_ == 0) {
    std::optional<Fit> fit = fit_at(image, is_alike ? match.centre : expected);
    shared_ = fit && coincides(taken, fit->points) ? shared_ + 1 : 0;
    yields = shared_ > (match.likeness > kAnywhere.likeness ? kMostShared : 0);
    if (fit && fit->presence > (is_alike ? bar.presence : kSure) &&
        (lost_ == 0 ? !yields : is_free(*fit))) {
      return accept(image, *std::move(fit), expected);
    }
  }
  if (lost_ == 0 && !yields && match.likeness > kCarryingLikeness && ++carried_ <= kMostCarried) {
    last_.points.array() += match.centre - pose_.shift;
    last_.confidence /= 2;
    last_.point_confidence /= 2;
    velocity_ += kVelocityRate * (match.centre - expected);
    pose_.shift = match.centre;
    return last_;
  }
  ++lost_;
  if (lost_ % (lost_ <= kEagerFrames ? kSweepEvery : 4 * kSweepEvery) == 0) {
    if (std::optional<Fit> fit = sweep(image); fit && is_free(*fit)) {
      velocity_ = 0;
      steps_ = -1;
      const Point centre = fit->points.mean();
      return accept(image, *std::move(fit), centre);
    }
  }
  pose_.shift = expected;
  velocity_ *= kCoasting;
  return std::nullopt;
}

Fit Tracker::accept(const ImageView& image, Fit fit, Point expected) {
  const Pose pose = closest_pose(mean_, fit.points);
  steps_ = std::min(steps_ + 1, 100);
  const double rate = std::max(kVelocityRate, 1.0 / std::max(steps_, 1));
  velocity_ += rate * (pose.shift - expected) / (1.0 + lost_);
  // Size and rotation drift unless they are held, so only a confident fit changes them quickly.
  const double trust = std::max(kSlowestPoseRate, std::pow(double{fit.confidence}, 16));
  const Point turn = pose_.turn * std::pow(pose.turn / pose_.turn, trust);
  const double size = std::clamp(std::abs(turn), 8.0, 4 * std::hypot(image.width, image.height));
  pose_ = {std::polar(size, std::arg(turn)), pose.shift};
  patch_.learn(image, pose_, kPatchRate);
  if (lost_ == 0) fit.points = smoothed(last_.points, fit.points, jitter_ * size);
  carried_ = lost_ = 0;
  return last_ = std::move(fit);
}

}  // namespace shapefit::aligner
