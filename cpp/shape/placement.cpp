#include "shape/placement.hpp"

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"

namespace shapefit {
namespace {

constexpr double kSmallestObject = 4;  // pixels along the diagonal
constexpr double kLargestObject = 20;  // diagonals of the image

}  // namespace

Box extent(const Shape& shape) {
  require(shape.size() > 0, "the shape has no landmarks");
  return {shape.real().minCoeff(), shape.imag().minCoeff(), shape.real().maxCoeff(),
          shape.imag().maxCoeff()};
}

void require_object_in_image(const char* what, const Box& box, const ImageView& image) {
  const auto check = [&](bool condition, const auto&... fault) {
    require(condition, what, " (", box[0], ", ", box[1], ", ", box[2], ", ", box[3], ") ",
            fault...);
  };
  const auto [x0, y0, x1, y1] = box;
  const double diagonal = std::hypot(x1 - x0, y1 - y0);
  check(x1 > -0.5 && y1 > -0.5 && x0 < image.width - 0.5 && y0 < image.height - 0.5,
        "lies outside the image of ", image.width, " x ", image.height, " pixels");
  check(diagonal >= kSmallestObject, "is too small: its diagonal must be at least ",
        kSmallestObject, " pixels");
  check(diagonal <= kLargestObject * std::hypot(image.width, image.height), "is over ",
        kLargestObject, " times as large as the image of ", image.width, " x ", image.height,
        " pixels");
}

Pose closest_pose(const Shape& mean, const Shape& shape) {
  // One pass, spelt out in reals, which is several times as fast as the library's complex product.
  Point mean_total;
  Point total;
  Point products;
  double squares = 0;
  for (Eigen::Index index = 0; index < mean.size(); ++index) {
    const Point from = mean[index];
    const Point to = shape[index];
    mean_total += from;
    total += to;
    products += from.real() * to + from.imag() * Point(to.imag(), -to.real());
    squares += from.real() * from.real() + from.imag() * from.imag();
  }
  const auto count = static_cast<double>(mean.size());
  const Point centre = mean_total / count;
  const Point turn = (products - std::conj(centre) * total) / (squares - count * std::norm(centre));
  return {turn, total / count - turn * centre};
}

Pose pose_of_shape(const Shape& mean, const Shape& shape, const ImageView& image) {
  require(shape.size() == mean.size(), "the shape has ", shape.size(),
          " landmarks, but the model has ", mean.size());
  require(shape.allFinite(), "the shape has coordinates that are not finite");
  require_object_in_image("the shape's extent", extent(shape), image);
  const Pose pose = closest_pose(mean, shape);
  const auto size = [](const Shape& of) { return (of.array() - of.mean()).matrix().norm(); };
  require(std::abs(pose.turn) * size(mean) > 1e-3 * size(shape),
          "the shape does not resemble the model's; are its landmarks in the model's order?");
  return pose;
}

void validate(const std::vector<BoxPlacement>& placements) {
  require_range<std::size_t>("the number of rotations", placements.size(), 1, 64);
  for (const BoxPlacement& placement : placements) {
    require(std::abs(placement.pose.turn) > 0 && placement.sides.real() > 0 &&
                placement.sides.imag() > 0,
            "a placement in the box has no size");
  }
}

void require_box(const Box& box, const ImageView& image) {
  const auto [x0, y0, x1, y1] = box;
  const bool finite =
      std::all_of(box.begin(), box.end(), [](double v) { return std::isfinite(v); });
  require(finite && x0 < x1 && y0 < y1, "the box (", x0, ", ", y0, ", ", x1, ", ", y1, ") is ",
          finite ? "inverted or empty" : "not finite",
          "; it must be (x0, y0, x1, y1) with x0 < x1 and y0 < y1");
  require_object_in_image("the box", box, image);
}

Pose pose_in_box(const BoxPlacement& placement, const Box& box) {
  const auto [x0, y0, x1, y1] = box;
  // The scale that matches width and height best, in the least-squares sense.
  const double scale = std::real(Point(x1 - x0, y1 - y0) / placement.sides);
  return {scale * placement.pose.turn,
          scale * placement.pose.shift + Point(x0 + x1, y0 + y1) / 2.0};
}

}  // namespace shapefit
