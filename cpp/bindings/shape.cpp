#include <pybind11/complex.h>
#include <pybind11/stl.h>

#include <utility>
#include <vector>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "shape/placement.hpp"

namespace shapefit {

void bind_shape(py::module_& module) {
  using py::literals::operator""_a;
  module.def(
      "check_object",
      [](const py::object& image, const py::object& box) {
        require_object_in_image("the shape's extent", as_box(box), as_image(image).view);
      },
      "image"_a, "box"_a);
  module.def(
      "pose_of_start",
      [](const py::object& mean, const py::object& start, const py::object& image) {
        const Pose pose = pose_of_shape(as_shape(mean, "the mean shape"),
                                        as_shape(start, "the start"), as_image(image).view);
        return std::pair(pose.turn, pose.shift);
      },
      "mean"_a, "start"_a, "image"_a);
  module.def(
      "pose_in_box",
      [](const std::vector<Point>& placement, const py::object& box, const py::object& image) {
        const Box corners = as_box(box);
        require_box(corners, as_image(image).view);
        const Pose pose =
            pose_in_box({{placement.at(0), placement.at(1)}, placement.at(2)}, corners);
        return std::pair(pose.turn, pose.shift);
      },
      "placement"_a, "box"_a, "image"_a);
}

}  // namespace shapefit
