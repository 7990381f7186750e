#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <utility>
#include <vector>

#include "bdm/model.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "bindings/fits.hpp"

namespace shapefit {
namespace {

using bdm::Model;

Model make_model(int frame_width, int frame_height, const py::object& mean, Eigen::MatrixXd bases,
                 Eigen::VectorXf spreads, const Eigen::MatrixX3cd& placements,
                 std::vector<bdm::Stage> stages) {
  return Model({frame_width, frame_height, as_shape(mean, "the mean shape"), std::move(bases),
                std::move(spreads), as_placements(placements), std::move(stages)});
}

std::pair<Eigen::VectorXf, RowMatrix> evaluate(const Model& model, const py::object& image,
                                               const py::object& points, const RowMatrix& offsets) {
  const HeldImage held = as_image(image);
  const Shape shape = as_shape(points, "the points");
  const py::gil_scoped_release release;
  return model.evaluate(held.view, shape, offsets);
}

}  // namespace

void bind_bdm(py::module_& module) {
  using py::literals::operator""_a;
  py::classh<bdm::Score>(module, "Score")
      .def(py::init<bdm::Features, RowMatrix, Eigen::VectorXf, int, float, HistogramOptions>(),
           "features"_a, "betas"_a, "thresholds"_a, "stride"_a, "weight"_a, "options"_a);
  py::class_<bdm::Stage>(module, "Stage")
      .def(py::init<std::shared_ptr<const bdm::Score>, Eigen::MatrixXf, Eigen::VectorXf, float,
                    float, int, float>(),
           "score"_a, "directions"_a, "curvatures"_a, "prior_weight"_a, "momentum"_a,
           "iterations"_a, "tolerance"_a);
  fitting_class<Model>(module, "BdmModel")
      .def(py::init(&make_model), "frame_width"_a, "frame_height"_a, "mean"_a, "bases"_a,
           "spreads"_a, "placements"_a, "stages"_a)
      .def("evaluate", evaluate, "image"_a, "points"_a, "offsets"_a);
}

}  // namespace shapefit
