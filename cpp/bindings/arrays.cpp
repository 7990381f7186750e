#include "bindings/arrays.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

std::string describe_shape(const py::array& array) { return py::str(array.attr("shape")); }

std::string type_name(py::handle value) { return py::str(py::type::of(value).attr("__name__")); }

bool holds_real_numbers(const py::array& array) {
  const char kind = array.dtype().kind();
  return kind == 'f' || kind == 'u' || kind == 'i' || kind == 'b';
}

py::array as_numbers(py::handle value, const char* name) {
  const py::array array = as_array(value);
  if (!array || !holds_real_numbers(array)) {
    const std::string given = py::isinstance<py::array>(value)
                                  ? "an array of " + std::string(py::str(array.dtype()))
                                  : type_name(value);
    throw py::type_error(std::string(name) + " must be a regular array of real numbers, but is " +
                         given);
  }
  return array;
}

std::optional<PixelType> pixel_type(const py::array& array) {
  if (py::isinstance<py::array_t<std::uint8_t>>(array)) return PixelType::kUint8;
  if (py::isinstance<py::array_t<std::uint16_t>>(array)) return PixelType::kUint16;
  if (py::isinstance<py::array_t<std::int16_t>>(array)) return PixelType::kInt16;
  if (py::isinstance<py::array_t<std::int32_t>>(array)) return PixelType::kInt32;
  if (py::isinstance<py::array_t<std::int64_t>>(array)) return PixelType::kInt64;
  if (py::isinstance<py::array_t<float>>(array)) return PixelType::kFloat32;
  if (py::isinstance<py::array_t<double>>(array)) return PixelType::kFloat64;
  return std::nullopt;
}

}  // namespace

py::array as_array(py::handle value) {
  if (py::isinstance<py::array>(value)) return py::reinterpret_borrow<py::array>(value);
  const bool is_tensor = py::hasattr(value, "__dlpack__") && !py::hasattr(value, "__array__");
  if (!is_tensor) return py::array::ensure(value);
  try {
    return py::module_::import("numpy").attr("from_dlpack")(value);
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) throw;
    throw py::type_error("a tensor must be on the CPU, and readable by DLPack: " +
                         std::string(py::str(error.value())));
  }
}

HeldImage as_image(py::handle image) {
  py::array pixels = as_numbers(image, "the image");
  const bool has_channels = pixels.ndim() == 3 && pixels.shape(2) >= 1 && pixels.shape(2) <= 4;
  if (pixels.ndim() != 2 && !has_channels) {
    reject("the image has shape ", describe_shape(pixels),
           ", but must be (height, width) or (height, width, channels) with 1 to 4 channels");
  }
  const auto [shorter, longer] = std::minmax({pixels.shape(0), pixels.shape(1)});
  if (shorter < kSmallestSide || longer > kLargestSide) {
    reject("the image has shape ", describe_shape(pixels),
           ", but its height and width must be from ", kSmallestSide, " to ", kLargestSide,
           " pixels");
  }
  const std::optional<PixelType> type = pixel_type(pixels);
  if (!type) return as_image(pixels.attr("astype")("float32"));
  const ImageView view{static_cast<const char*>(pixels.data()),
                       *type,
                       static_cast<int>(pixels.shape(1)),
                       static_cast<int>(pixels.shape(0)),
                       has_channels ? static_cast<int>(pixels.shape(2)) : 1,
                       pixels.strides(0),
                       pixels.strides(1),
                       has_channels ? pixels.strides(2) : 0};
  return {std::move(pixels), view};
}

Box as_box(py::handle box) {
  const Doubles values(as_numbers(box, "the box"));
  if (values.ndim() != 1 || values.size() != 4) {
    reject("the box has shape ", describe_shape(values), ", but must be (x0, y0, x1, y1)");
  }
  return {values.at(0), values.at(1), values.at(2), values.at(3)};
}

Doubles as_points(py::handle points, const char* name) {
  Doubles values(as_numbers(points, name));
  if (values.ndim() != 2 || values.shape(1) != 2) {
    reject(name, " must have shape (points, 2), not ", describe_shape(values));
  }
  return values;
}

Shape as_shape(py::handle points, const char* name) {
  const Doubles values = as_points(points, name);
  return Eigen::Map<const Shape>(reinterpret_cast<const Point*>(values.data()), values.shape(0));
}

std::vector<BoxPlacement> as_placements(const Eigen::MatrixX3cd& rows) {
  std::vector<BoxPlacement> placements;
  for (const auto& row : rows.rowwise()) placements.push_back({{row[0], row[1]}, row[2]});
  return placements;
}

py::array_t<double> to_array(const Shape& shape) {
  py::array_t<double> points({shape.size(), Eigen::Index{2}});
  std::copy(shape.begin(), shape.end(), reinterpret_cast<Point*>(points.mutable_data()));
  return points;
}

std::vector<py::array_t<double>> to_arrays(const std::vector<Shape>& shapes) {
  std::vector<py::array_t<double>> arrays(shapes.size());
  std::transform(shapes.begin(), shapes.end(), arrays.begin(), to_array);
  return arrays;
}

}  // namespace shapefit
