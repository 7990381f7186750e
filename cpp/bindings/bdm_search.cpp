#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "bdm/search.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"

namespace shapefit {
namespace {

using bdm::Features;
using bdm::Samples;

std::tuple<Eigen::VectorXf, int, Eigen::VectorXf, float> search(
    const Samples& samples, const Features& features, const Eigen::VectorXf& labels,
    const Eigen::VectorXf& weights, float ridge, float max_slope, int threads) {
  auto [errors, best] = samples.search(features, {labels, weights}, {ridge, max_slope}, threads);
  return {std::move(errors), best.feature, std::move(best.classifier.beta),
          best.classifier.threshold};
}

// Returns the error, beta and threshold of one feature, from its block on each sample.
std::tuple<float, Eigen::VectorXf, float> learn_classifier(const RowMatrix& blocks,
                                                           const Eigen::VectorXf& labels,
                                                           const Eigen::VectorXf& weights,
                                                           float ridge, float max_slope) {
  require(blocks.rows() == labels.size() && blocks.cols() > 0 && blocks.cols() % 8 == 0 &&
              blocks.cols() <= kMaxBlockLength,
          "each label needs a block whose length is a multiple of 8");
  auto [beta, threshold, error] = bdm::learn(rows_of(blocks), static_cast<int>(blocks.cols()),
                                             {labels, weights}, {ridge, max_slope});
  return {error, std::move(beta), threshold};
}

}  // namespace

void bind_bdm_search(py::module_& module) {
  using py::literals::operator""_a;
  const py::call_guard<py::gil_scoped_release> without_gil;
  module.def("learn_classifier", learn_classifier, "blocks"_a, "labels"_a, "weights"_a, "ridge"_a,
             "max_slope"_a, without_gil);
  py::class_<Features>(module, "Features")
      .def(py::init<int, Eigen::MatrixX2f, RowMatrix, Eigen::MatrixX2i>(), "cells"_a, "anchors"_a,
           "jacobian"_a, "cell_sizes"_a);
  py::class_<Samples>(module, "Samples")
      .def(py::init<bdm::Frames, Eigen::VectorXi, RowMatrix>(), "frames"_a, "frame_of_sample"_a,
           "parameters"_a)
      .def("subset", &Samples::subset, "indices"_a, without_gil)
      .def("search", search, "features"_a, "labels"_a, "weights"_a, "ridge"_a, "max_slope"_a,
           "threads"_a, without_gil)
      .def("project", &Samples::project, "features"_a, "betas"_a, "threads"_a, without_gil);
}

}  // namespace shapefit
