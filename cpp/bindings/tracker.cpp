#include "aligner/tracker.hpp"

#include <pybind11/stl.h>

#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"

namespace shapefit {
namespace {

using Array = py::array_t<double>;

// Two threads may call one tracker while the GIL is released.
class LockedTracker {
 public:
  LockedTracker(const aligner::Model& model, double jitter) : tracker_(model, jitter) {}

  template <class Work>
  auto with_lock(const Work& work) {
    const py::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return work(tracker_);
  }

 private:
  aligner::Tracker tracker_;
  std::mutex mutex_;
};

std::vector<Box> extents(const std::vector<py::object>& shapes) {
  std::vector<Box> boxes;
  boxes.reserve(shapes.size());
  for (const py::object& shape : shapes) boxes.push_back(extent(as_shape(shape, "another fit")));
  return boxes;
}

void begin(LockedTracker& self, const py::object& image, const py::object& points) {
  const HeldImage held = as_image(image);
  const Shape shape = as_shape(points, "the start");
  self.with_lock([&](aligner::Tracker& tracker) { tracker.begin(held.view, shape); });
}

bool recognises(LockedTracker& self, const py::object& image, const py::object& points,
                const std::vector<py::object>& others) {
  const HeldImage held = as_image(image);
  const Shape shape = as_shape(points, "the shape");
  const std::vector<Box> taken = extents(others);
  return self.with_lock(
      [&](const aligner::Tracker& tracker) { return tracker.recognises(held.view, shape, taken); });
}

// Returns the points, score, iterations, confidence and point confidence.
std::optional<std::tuple<Array, float, int, float, Array>> update(
    LockedTracker& self, const py::object& image, const std::vector<py::object>& others) {
  const HeldImage held = as_image(image);
  const std::vector<Box> taken = extents(others);
  const std::optional<aligner::Fit> fit =
      self.with_lock([&](aligner::Tracker& tracker) { return tracker.update(held.view, taken); });
  if (!fit) return std::nullopt;
  const Eigen::VectorXd of_points = fit->point_confidence.cast<double>();
  return std::tuple(to_array(fit->points), fit->evidence.score, fit->iterations, fit->confidence,
                    Array(of_points.size(), of_points.data()));
}

}  // namespace

void bind_tracker(py::module_& module) {
  using py::literals::operator""_a;
  py::class_<LockedTracker>(module, "Tracker")
      .def(py::init<const aligner::Model&, double>(), "model"_a, "jitter"_a, py::keep_alive<1, 2>())
      .def("begin", begin, "image"_a, "points"_a)
      .def("recognises", recognises, "image"_a, "points"_a, "others"_a)
      .def("update", update, "image"_a, "others"_a);
}

}  // namespace shapefit
