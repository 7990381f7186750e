#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "aligner/model.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "bindings/jobs.hpp"

namespace shapefit {
namespace {

using aligner::Anchors;
using aligner::Chooser;
using aligner::Classifiers;
using aligner::Evidence;
using aligner::Fit;
using aligner::Judge;
using aligner::Level;
using aligner::Model;
using aligner::Points;
using aligner::Regressor;
using aligner::Step;
using Array = py::array_t<double>;

Classifiers make_classifiers(int cell, Anchors anchors, const RowMatrix& betas,
                             Eigen::ArrayXf thresholds) {
  return {cell, std::move(anchors), aligner::Templates(betas), std::move(thresholds)};
}

Chooser make_chooser(int side, double size, const Points& grid,
                     std::shared_ptr<const Regressor> regressor) {
  return {side, size, aligner::Places::of(grid), std::move(regressor)};
}

Model make_model(Shape mean, const Eigen::MatrixX3cd& placements, bool two_handed,
                 Eigen::VectorXi mirror, const std::optional<Chooser>& chooser,
                 std::vector<Level> levels, int judged_levels, int usual_levels, Judge judge) {
  return Model({std::move(mean), as_placements(placements), two_handed, std::move(mirror),
                chooser.value_or(Chooser{}), std::move(levels), judged_levels, usual_levels,
                std::move(judge)});
}

// An effort of 0 only verifies a start.
Fit run(const Model& model, const Job& job, int effort, bool trace) {
  const ImageView& image = job.image.view;
  const Shape* start = std::get_if<Shape>(&job.start);
  if (effort == 0 && start != nullptr) return model.verify(image, *start);
  return std::visit([&](const auto& from) { return model.fit(image, from, effort, trace); },
                    job.start);
}

// Returns the points, score, iterations, confidence, point confidence, iterates and their scores.
std::tuple<Array, float, int, float, Array, std::vector<Array>, std::vector<float>> fit(
    const Model& model, const py::object& image, const py::object& guess, bool is_box, int effort,
    bool trace) {
  const Job job(as_image(image), guess, is_box);
  Array point_confidence(model.landmark_count());
  Eigen::Map<Eigen::VectorXd> of_points(point_confidence.mutable_data(), model.landmark_count());
  Fit result;
  {
    const py::gil_scoped_release release;
    result = run(model, job, effort, trace);
    of_points = result.point_confidence.cast<double>();
  }
  return {to_array(result.points), result.evidence.score,       result.iterations,
          result.confidence,       std::move(point_confidence), to_arrays(result.iterates),
          std::move(result.scores)};
}

// The fits of a batch, with a row for each. A failed item has an error, and NaN or no confidence.
struct Batch {
  Array points;
  Eigen::VectorXf scores;
  Eigen::VectorXi iterations;
  Eigen::VectorXf presence;
  Eigen::VectorXf confidence;
  RowMatrix point_confidence;
  RowMatrix summaries;
  RowMatrix signs;  // on request
  Errors errors;
};

Batch fit_many(const Model& model, const std::vector<py::object>& images,
               const std::vector<py::object>& guesses, bool are_boxes, int effort, int threads,
               bool with_signs) {
  const auto count = static_cast<Eigen::Index>(images.size());
  const Eigen::Index landmarks = model.landmark_count();
  const auto blank = [&](Eigen::Index columns) {
    return RowMatrix::Constant(count, columns, kNan);
  };
  auto [points, shapes] = blank_shapes(count, landmarks);
  Batch batch{std::move(points),
              blank(1),
              Eigen::VectorXi::Zero(count),
              Eigen::VectorXf::Zero(count),
              Eigen::VectorXf::Zero(count),
              RowMatrix::Zero(count, landmarks),
              blank(Evidence::Summary::SizeAtCompileTime),
              blank(with_signs ? landmarks * aligner::kSigns : 0),
              {}};
  batch.errors = run_jobs(
      images, guesses, are_boxes, threads, [&, &shapes = shapes](int index, const Job& job) {
        const Fit result = run(model, job, effort, false);
        shapes.col(index) = result.points;
        batch.scores[index] = result.evidence.score;
        batch.iterations[index] = result.iterations;
        batch.presence[index] = result.presence;
        batch.confidence[index] = result.confidence;
        batch.point_confidence.row(index) = result.point_confidence;
        batch.summaries.row(index) = result.evidence.summary();
        if (with_signs) batch.signs.row(index) = result.evidence.signs.reshaped<Eigen::RowMajor>();
      });
  return batch;
}

}  // namespace

void bind_aligner(py::module_& module) {
  using py::literals::operator""_a;
  module.attr("SIGNS") = aligner::kSigns;
  module.attr("SUMMARY") = int{Evidence::Summary::SizeAtCompileTime};
  module.attr("MAX_EFFORT") = aligner::kMaxEffort;
  py::class_<Anchors>(module, "Anchors")
      .def(py::init<Eigen::MatrixX2i, Points>(), "ends"_a, "shares"_a);
  py::classh<Regressor>(module, "Regressor")
      .def(py::init<int, int, const RowMatrix&, Eigen::VectorXf, const RowMatrix&, const RowMatrix&,
                    Eigen::VectorXf>(),
           "cell"_a, "points"_a, "directions"_a, "centres"_a, "gather"_a, "scatter"_a, "biases"_a);
  py::class_<Step>(module, "Step")
      .def(py::init<Anchors, std::shared_ptr<const Regressor>>(), "anchors"_a, "regressor"_a);
  py::class_<Level>(module, "Level")
      .def(py::init<aligner::Layout, Shape, std::vector<Step>>(), "layout"_a, "mean"_a, "steps"_a);
  py::class_<Chooser>(module, "Chooser")
      .def(py::init(&make_chooser), "side"_a, "size"_a, "grid"_a, "regressor"_a);
  py::class_<aligner::Looks>(module, "Looks")
      .def(py::init<const RowMatrix&, Eigen::ArrayXf, Eigen::VectorXi>(), "means"_a, "variances"_a,
           "anchor_of_landmark"_a);
  py::class_<Classifiers>(module, "Classifiers")
      .def(py::init(&make_classifiers), "cell"_a, "anchors"_a, "betas"_a, "thresholds"_a);
  py::class_<Judge>(module, "Judge")
      .def(py::init<std::vector<Classifiers>, aligner::Looks, Evidence::Summary, Evidence::Summary,
                    Evidence::Summary, Eigen::Matrix<float, aligner::kSigns, 1>, Eigen::VectorXf>(),
           "score"_a, "looks"_a, "presence_weights"_a, "fit_weights"_a, "point_weights"_a,
           "sign_weights"_a, "point_biases"_a);
  py::class_<Batch>(module, "AlignerBatch")
      .def_readonly("points", &Batch::points)
      .def_readonly("scores", &Batch::scores)
      .def_readonly("iterations", &Batch::iterations)
      .def_readonly("presence", &Batch::presence)
      .def_readonly("confidence", &Batch::confidence)
      .def_readonly("point_confidence", &Batch::point_confidence)
      .def_readonly("summaries", &Batch::summaries)
      .def_readonly("signs", &Batch::signs)
      .def_readonly("errors", &Batch::errors);
  py::class_<Model>(module, "AlignerModel")
      .def(py::init(&make_model), "mean"_a, "placements"_a, "two_handed"_a, "mirror"_a, "chooser"_a,
           "levels"_a, "judged_levels"_a, "usual_levels"_a, "judge"_a)
      .def("fit", fit, "image"_a, "guess"_a, "is_box"_a, "effort"_a, "trace"_a)
      .def("fit_many", fit_many, "images"_a, "guesses"_a, "are_boxes"_a, "effort"_a, "threads"_a,
           "with_signs"_a = false);
}

}  // namespace shapefit
