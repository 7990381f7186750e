#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "hog/cells.hpp"
#include "hog/integral_histogram.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

HistogramOptions make_options(int bins, int pitch, bool is_signed, bool root, float epsilon) {
  const HistogramOptions options{bins, pitch, is_signed, root, epsilon};
  validate(options);
  return options;
}

IntegralHistogram make_histogram(const py::object& image, const HistogramOptions& options) {
  const HeldImage held = as_image(image);
  const py::gil_scoped_release release;
  return histogram_of(held.view, options);
}

// Returns the blocks, or else their derivatives.
py::array_t<float> read_blocks(const IntegralHistogram& histogram, const py::object& points,
                               int cell_width, int cell_height, int cells, bool derivatives) {
  const int pitch = histogram.options().pitch;
  require(cell_width % pitch == 0 && cell_height % pitch == 0, "cells of ", cell_width, " x ",
          cell_height, " pixels are not multiples of the pitch, ", pitch);
  const BlockShape shape{cells, cell_width / pitch, cell_height / pitch};
  validate(shape, pitch);
  const Doubles centres = as_points(points, "the points");
  const py::ssize_t count = centres.shape(0);
  const py::ssize_t length = py::ssize_t{cells} * cells * histogram.options().bins;
  auto result = derivatives ? py::array_t<float>({count, py::ssize_t{2}, length})
                            : py::array_t<float>({count, length});
  float* values = result.mutable_data();
  {
    const py::gil_scoped_release release;
    histogram.blocks(shape, centres.data(), count, derivatives, values);
  }
  return result;
}

// At the points, or on a grid if they are None.
py::array_t<float> sum_blocks(const py::object& image, const py::object& points, int bins,
                              bool is_signed, int cell_width, int cell_height, int cells) {
  const HistogramOptions options = make_options(bins, 1, is_signed, false, 0);
  const BlockShape shape{cells, cell_width, cell_height};
  validate(shape, 1);
  const HeldImage held = as_image(image);
  const int length = cells * cells * bins;
  if (points.is_none()) {
    py::array_t<float> result({blocks_along(held.view.height, cell_height, cells),
                               blocks_along(held.view.width, cell_width, cells), length});
    float* values = result.mutable_data();
    {
      const py::gil_scoped_release release;
      grid_blocks(held.view, options, shape, values);
    }
    return result;
  }
  const Doubles centres = as_points(points, "the points");
  py::array_t<float> result({centres.shape(0), py::ssize_t{length}});
  float* values = result.mutable_data();
  {
    const py::gil_scoped_release release;
    point_blocks(held.view, options, shape, centres.data(), centres.shape(0), values);
  }
  return result;
}

}  // namespace

void bind_hog(py::module_& module) {
  using py::literals::operator""_a;
  py::class_<HistogramOptions>(module, "HistogramOptions")
      .def(py::init(&make_options), "bins"_a, "pitch"_a, "signed"_a, "root"_a, "epsilon"_a);
  py::classh<IntegralHistogram>(module, "IntegralHistogram")
      .def(py::init(&make_histogram), "image"_a, "options"_a)
      .def("blocks", read_blocks, "points"_a, "cell_width"_a, "cell_height"_a, "cells"_a,
           "derivatives"_a);
  module.def("sum_blocks", sum_blocks, "image"_a, "points"_a, "bins"_a, "signed"_a, "cell_width"_a,
             "cell_height"_a, "cells"_a);
}

}  // namespace shapefit
