#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "bdm/model.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "bindings/jobs.hpp"

namespace shapefit {
namespace {

using bdm::Fit;
using bdm::Model;
using Array = py::array_t<double>;

Fit run(const Model& model, const Job& job, bool trace) {
  return std::visit([&](const auto& from) { return model.fit(job.image.view, from, trace); },
                    job.start);
}

Model make_model(int frame_width, int frame_height, const py::object& mean, Eigen::MatrixXd bases,
                 Eigen::VectorXf spreads, const Eigen::MatrixX3cd& placements,
                 std::vector<bdm::Stage> stages) {
  return Model({frame_width, frame_height, as_shape(mean, "the mean shape"), std::move(bases),
                std::move(spreads), as_placements(placements), std::move(stages)});
}

std::tuple<Array, float, int, std::vector<Array>, std::vector<float>> fit(const Model& model,
                                                                          const py::object& image,
                                                                          const py::object& guess,
                                                                          bool is_box, bool trace) {
  const Job job(as_image(image), guess, is_box);
  Fit result;
  {
    const py::gil_scoped_release release;
    result = run(model, job, trace);
  }
  return {to_array(result.points), result.score, result.iterations, to_arrays(result.iterates),
          std::move(result.scores)};
}

// Returns the points, scores, iterations and errors of all items. A failed item has an error.
std::tuple<Array, Eigen::VectorXf, Eigen::VectorXi, Errors> fit_many(
    const Model& model, const std::vector<py::object>& images,
    const std::vector<py::object>& guesses, bool are_boxes, int threads) {
  const auto count = static_cast<Eigen::Index>(images.size());
  auto [points, shapes] = blank_shapes(count, model.landmark_count());
  Eigen::VectorXf scores = Eigen::VectorXf::Constant(count, kNan);
  Eigen::VectorXi iterations = Eigen::VectorXi::Zero(count);
  Errors errors = run_jobs(images, guesses, are_boxes, threads,
                           [&, &shapes = shapes](int index, const Job& job) {
                             const Fit result = run(model, job, false);
                             shapes.col(index) = result.points;
                             scores[index] = result.score;
                             iterations[index] = result.iterations;
                           });
  return {std::move(points), std::move(scores), std::move(iterations), std::move(errors)};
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
  py::class_<Model>(module, "BdmModel")
      .def(py::init(&make_model), "frame_width"_a, "frame_height"_a, "mean"_a, "bases"_a,
           "spreads"_a, "placements"_a, "stages"_a)
      .def("fit", fit, "image"_a, "guess"_a, "is_box"_a, "trace"_a)
      .def("fit_many", fit_many, "images"_a, "guesses"_a, "are_boxes"_a, "threads"_a)
      .def("evaluate", evaluate, "image"_a, "points"_a, "offsets"_a);
}

}  // namespace shapefit
