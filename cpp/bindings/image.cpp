#include <pybind11/complex.h>

#include <algorithm>
#include <array>
#include <vector>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "image/filters.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

// Copies the plane that `make` puts in its storage, without the GIL.
template <class Make>
py::array_t<float> plane_to_array(int width, int height, const Make& make) {
  require_plane_size(width, height);
  py::array_t<float> result({height, width});
  float* target = result.mutable_data();
  {
    const py::gil_scoped_release release;
    Buffer<float> storage;
    const Plane plane = make(storage);
    for (int y = 0; y < height; ++y) {
      target = std::copy_n(plane.data + y * plane.stride, width, target);
    }
  }
  return result;
}

py::array_t<float> resample_to_array(const py::object& image, Point turn, Point shift, int width,
                                     int height) {
  const HeldImage held = as_image(image);
  return plane_to_array(width, height, [&](Buffer<float>& storage) {
    const Plane frame = resample(held.view, as_similarity({turn, shift}), width, height, storage);
    contrast_gain(frame);  // rejects non-finite pixels
    return frame;
  });
}

py::array_t<float> band_pass(const py::object& image, float inner_sigma, float outer_sigma) {
  const HeldImage held = as_image(image);
  return plane_to_array(held.view.width, held.view.height, [&](Buffer<float>& storage) {
    Buffer<float> grey;
    return difference_of_gaussians(to_unit_contrast(held.view, grey), inner_sigma, outer_sigma,
                                   storage);
  });
}

py::array_t<int> find_edges(const py::object& image, float sigma, float low, float high) {
  const HeldImage held = as_image(image);
  std::vector<std::array<int, 2>> edges;
  {
    const py::gil_scoped_release release;
    Buffer<float> grey;
    edges = canny(to_unit_contrast(held.view, grey), sigma, low, high);
  }
  py::array_t<int> result({static_cast<py::ssize_t>(edges.size()), py::ssize_t{2}});
  int* target = result.mutable_data();
  for (const auto& edge : edges) target = std::copy(edge.begin(), edge.end(), target);
  return result;
}

}  // namespace

void bind_image(py::module_& module) {
  using py::literals::operator""_a;
  module.def(
      "checked_image", [](const py::object& image) { return as_image(image).pixels; }, "image"_a);
  module.def("resample", resample_to_array, "image"_a, "turn"_a, "shift"_a, "width"_a, "height"_a);
  module.def("difference_of_gaussians", band_pass, "image"_a, "inner_sigma"_a, "outer_sigma"_a);
  module.def("canny", find_edges, "image"_a, "sigma"_a, "low"_a, "high"_a);
  module.def(
      "as_array",
      [](const py::object& value) {
        py::array array = as_array(value);
        if (!array) throw py::type_error("the images cannot be read as an array");
        return array;
      },
      "value"_a);
}

}  // namespace shapefit
