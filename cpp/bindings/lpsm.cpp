#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <utility>
#include <vector>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "image/resample.hpp"
#include "lpsm/costs.hpp"
#include "lpsm/lower_hull.hpp"
#include "lpsm/sweep.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

using Table = Eigen::Ref<const RowMatrix>;
using Vertices = Eigen::Matrix<double, Eigen::Dynamic, 5>;

// Returns rows of (landmark, x, y, cost, is_match). `x` and `y` have one row for all landmarks, or
// one for each.
Vertices lower_hulls(const Table& x, const Table& y, const Table& costs,
                     const Eigen::MatrixX4d& regions, const Eigen::VectorXd& max_slopes,
                     double no_match) {
  const Eigen::Index landmarks = costs.rows();
  require((x.rows() == 1 || x.rows() == landmarks) && y.rows() == x.rows() &&
              x.cols() == costs.cols() && y.cols() == costs.cols() && regions.rows() == landmarks &&
              max_slopes.size() == landmarks,
          "the candidates, costs, regions and slopes do not match");
  require(costs.allFinite() && regions.allFinite() && max_slopes.allFinite() &&
              (max_slopes.array() > 0).all(),
          "the costs, regions and slopes must be finite, and the slopes positive");
  std::vector<std::pair<Eigen::Index, lpsm::Candidate>> found;
  for (Eigen::Index landmark = 0; landmark < landmarks; ++landmark) {
    const Eigen::Index row = x.rows() == 1 ? 0 : landmark;
    const Eigen::Vector4d region = regions.row(landmark);
    const Box bounds{region[0], region[1], region[2], region[3]};
    for (const lpsm::Candidate& vertex : lpsm::lower_hull(
             lpsm::candidates_within(bounds, x.row(row).data(), y.row(row).data(),
                                     costs.row(landmark).data(), costs.cols(), no_match),
             max_slopes[landmark])) {
      found.emplace_back(landmark, vertex);
    }
  }
  Vertices result(found.size(), 5);
  for (Eigen::Index index = 0; index < result.rows(); ++index) {
    const auto& [landmark, vertex] = found[index];
    result.row(index) << static_cast<double>(landmark), vertex.x, vertex.y, vertex.cost,
        static_cast<double>(vertex.is_match);
  }
  return result;
}

// Runs `work` on the image's luma, without the GIL.
template <class Work>
RowMatrix on_plane(const py::object& image, const Work& work) {
  const HeldImage held = as_image(image);
  require_plane_size(held.view.width, held.view.height);
  const py::gil_scoped_release release;
  Buffer<float> storage;
  return work(to_grey(held.view, storage));
}

std::pair<float, Point> run_sweep(const lpsm::Sweep& sweep, const py::object& image, Point turn,
                                  Point shift, int width, int height) {
  const HeldImage held = as_image(image);
  require_plane_size(width, height);
  const py::gil_scoped_release release;
  const auto [cost, centre] = sweep.run(held.view, {turn, shift}, width, height);
  return {cost, centre};
}

}  // namespace

void bind_lpsm(py::module_& module) {
  using py::literals::operator""_a;
  const py::call_guard<py::gil_scoped_release> without_gil;
  module.def("hog_costs", lpsm::hog_costs, "histogram"_a, "cell_sizes"_a, "weights"_a, "x"_a, "y"_a,
             without_gil);
  module.def(
      "patches",
      [](const py::object& image, int side, const Eigen::MatrixX2i& pixels) {
        return on_plane(image, [&](const Plane& in) { return lpsm::patches(in, side, pixels); });
      },
      "image"_a, "side"_a, "pixels"_a);
  module.def(
      "patch_costs",
      [](const py::object& image, int side, const RowMatrix& projections, const RowMatrix& centres,
         const Eigen::MatrixX2i& pixels) {
        return on_plane(image, [&](const Plane& in) {
          return lpsm::patch_costs(in, side, projections, centres, pixels);
        });
      },
      "image"_a, "side"_a, "projections"_a, "centres"_a, "pixels"_a);
  module.def("lower_hulls", lower_hulls, "x"_a, "y"_a, "costs"_a, "regions"_a, "max_slopes"_a,
             "no_match"_a, without_gil);
  py::class_<lpsm::Sweep>(module, "Sweep")
      .def(py::init<HistogramOptions, int, RowMatrix, Eigen::VectorXf, Eigen::MatrixX2f, int,
                    float>(),
           "options"_a, "cell_size"_a, "weights"_a, "biases"_a, "offsets"_a, "step"_a,
           "stiffness"_a)
      .def("run", run_sweep, "image"_a, "turn"_a, "shift"_a, "width"_a, "height"_a);
}

}  // namespace shapefit
