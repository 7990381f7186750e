// Checked conversions between Python's arrays and the core's types.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <vector>

#include "image/image_view.hpp"
#include "shape/placement.hpp"

namespace shapefit {

namespace py = pybind11;

using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;

// A view, and the array that keeps its pixels alive.
struct HeldImage {
  py::array pixels;
  ImageView view;
};

// From NumPy, the buffer protocol, DLPack or nested lists; null if it is none of these.
py::array as_array(py::handle value);

HeldImage as_image(py::handle image);
Box as_box(py::handle box);
Doubles as_points(py::handle points, const char* name);
Shape as_shape(py::handle points, const char* name);
std::vector<BoxPlacement> as_placements(const Eigen::MatrixX3cd& rows);
py::array_t<double> to_array(const Shape& shape);
std::vector<py::array_t<double>> to_arrays(const std::vector<Shape>& shapes);

}  // namespace shapefit
