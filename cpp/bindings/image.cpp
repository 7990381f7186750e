#include <pybind11/complex.h>

#include <algorithm>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

py::array_t<float> resample_to_array(const py::object& image, Point turn, Point shift, int width,
                                     int height) {
  require_range("width", width, 1, kMaxFrameSide);
  require_range("height", height, 1, kMaxFrameSide);
  const HeldImage held = as_image(image);
  py::array_t<float> result({height, width});
  float* target = result.mutable_data();
  {
    const py::gil_scoped_release release;
    Buffer<float> storage;
    const Plane frame = resample(held.view, as_similarity({turn, shift}), width, height, storage);
    contrast_gain(frame);  // rejects non-finite pixels
    for (int y = 0; y < height; ++y) {
      target = std::copy_n(frame.data + y * frame.stride, width, target);
    }
  }
  return result;
}

}  // namespace

void bind_image(py::module_& module) {
  using py::literals::operator""_a;
  module.def(
      "checked_image", [](const py::object& image) { return as_image(image).pixels; }, "image"_a);
  module.def(
      "check_object",
      [](const py::object& image, const py::object& box) {
        require_object_in_image("the shape's extent", as_box(box), as_image(image).view);
      },
      "image"_a, "box"_a);
  module.def("resample", resample_to_array, "image"_a, "turn"_a, "shift"_a, "width"_a, "height"_a);
}

}  // namespace shapefit
