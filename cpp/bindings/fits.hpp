// Binds `fit` and `fit_many` of a model whose fit(image, box or start, trace) returns a Fit.
#pragma once

#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "bindings/jobs.hpp"
#include "shape/fit.hpp"

namespace shapefit {

template <class Model>
struct Fitting {
  using Array = py::array_t<double>;

  static Fit run(const Model& model, const Job& job, bool trace) {
    return std::visit([&](const auto& from) { return model.fit(job.image.view, from, trace); },
                      job.start);
  }

  static std::tuple<Array, float, int, std::vector<Array>, std::vector<float>> fit(
      const Model& model, const py::object& image, const py::object& guess, bool is_box,
      bool trace) {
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
  static std::tuple<Array, Eigen::VectorXf, Eigen::VectorXi, Errors> fit_many(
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
};

template <class Model>
py::class_<Model> fitting_class(py::module_& module, const char* name) {
  using py::literals::operator""_a;
  py::class_<Model> bound(module, name);
  bound.def("fit", &Fitting<Model>::fit, "image"_a, "guess"_a, "is_box"_a, "trace"_a)
      .def("fit_many", &Fitting<Model>::fit_many, "images"_a, "guesses"_a, "are_boxes"_a,
           "threads"_a);
  return bound;
}

}  // namespace shapefit
